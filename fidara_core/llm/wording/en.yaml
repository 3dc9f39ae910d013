# Why a call to the language model failed. Names in capitals are settings, and stay as they are.
bad_key: The model's endpoint did not accept the key. Check FIDARA_LLM_API_KEY.
forbidden: The model's endpoint did not allow the call. Check FIDARA_LLM_API_KEY.
no_credit: The account with the model's provider is out of credit, or over its spending limit.
filtered: The content filter of the model's provider blocked this. Other wording may pass.
declined: The model declined to answer.
not_found: The model's endpoint knows no such model or path. Check FIDARA_LLM_MODEL and FIDARA_LLM_BASE_URL.
rate_limit: The model's endpoint is over its rate limit or quota.
over_allowance: The prompt is larger than the model's provider allows in a minute. Lower FIDARA_LLM_CONTEXT_TOKENS, or raise that limit.
too_long: The prompt is too long for the model. Lower FIDARA_LLM_CONTEXT_TOKENS.
over_context: The {step} prompt needs about {size} tokens, but FIDARA_LLM_CONTEXT_TOKENS is {limit}.
prompt_cut: The model's server read only {read} tokens of a longer prompt, so its reply was not used. Start Ollama with OLLAMA_CONTEXT_LENGTH={needed}.
bound_too_low: The model used up its {bound} tokens before it had answered. Raise or remove that limit in FIDARA_LLM_EXTRA_BODY.
extra_refused: The model's endpoint refuses the field {field}. Check FIDARA_LLM_EXTRA_BODY.
down: The model's provider is down or overloaded (HTTP {status}).
refused: The model's endpoint answered with HTTP {status}.
timed_out: The model did not answer within {seconds} seconds.
unreachable: The model's endpoint could not be reached.
no_completion: The endpoint gave no chat completion. Check FIDARA_LLM_BASE_URL.
too_large: The model's endpoint sent more than {megabytes} MB.
