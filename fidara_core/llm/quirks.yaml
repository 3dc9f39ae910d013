# What providers do their own way. docs/models.md describes it for operators.

# `host` is a pattern for the end of a host's name, `keys` is how its keys start, and `dialect` is a `Dialect`'s fields.
providers:
  openai:
    address: https://api.openai.com/v1
    host: api\.openai\.com
    dialect: {store: true, bound_name: max_completion_tokens}
  azure:
    host: (openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)
    # A deployment's name need not tell its model, so breakpoints are tried.
    dialect: {store: true, breakpoints: true}
  anthropic:
    address: https://api.anthropic.com/v1
    host: api\.anthropic\.com
    keys: sk-ant-
  gemini:
    address: https://generativelanguage.googleapis.com/v1beta/openai
    host: generativelanguage\.googleapis\.com
    keys: AIza
  openrouter:
    address: https://openrouter.ai/api/v1
    host: openrouter\.ai
    keys: sk-or-
  groq:
    address: https://api.groq.com/openai/v1
    host: api\.groq\.com
    keys: gsk_
    # The whole bound counts against the tokens allowed in a minute, used or not.
    dialect: {bound: 1024}
  mistral:
    address: https://api.mistral.ai/v1
    host: api\.mistral\.ai
  deepseek:
    address: https://api.deepseek.com/v1
    host: api\.deepseek\.com
    dialect: {format: json_object}
  ollama:
    address: http://localhost:11434/v1

# By a pattern in the model's name, whoever serves it.
models:
  # Google: below the default of 1.0, these may loop or reason worse.
  'gemini-([3-9]|\w+(-lite)?-latest)': {temperature: false}
  # A write to the cache costs extra, and is read only at a breakpoint. Older models refuse one.
  'gpt-(5\.([6-9]|\d\d)|[6-9])': {breakpoints: true}

# What an error means. The first entry whose `words` are in its body, or that has its status, decides.
errors:
  - {kind: cut_off, words: 'output limit was reached|max completion tokens reached'}
  - {kind: bad_json, words: json_validate_failed}
  - {kind: bad_schema, words: 'invalid (json )?schema|schema is too|too many states'}
  - {kind: over_allowance, words: 'request too large.*limit:? \d+, requested:? \d+'}
  - {kind: bad_key, statuses: [401], words: 'valid api key|api_key_invalid|invalid_api_key|incorrect api key|api key expired'}
  - {kind: no_credit, statuses: [402], words: 'insufficient_quota|credit balance is too low|specified api usage limits'}
  - {kind: filtered, words: 'content_filter|content_policy_violation|flagged_input|requires moderation|was flagged'}
  - {kind: forbidden, statuses: [403]}
  - {kind: not_found, statuses: [404], words: 'model_not_found|not a valid model|unexpected endpoint'}
  - {kind: rate_limit, statuses: [429]}
  - {kind: too_long, statuses: [413], words: 'context[ _](length|size|window)|prompt is too long|input token count.*exceeds'}
  - kind: no_format
    words: '(response.format|json_schema|json_object).{0,60}(not supported|unsupported|unavailable|must be)|not support.{0,30}(response.format|json_schema|json_object)'
  - {kind: bad_schema, words: 'response_format|json_schema|json_object|grammar'}
  - {kind: refused, statuses: [400, 422]}
