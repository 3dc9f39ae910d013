# `de.yaml` explains the entries.

courtesies: por favor | ok | e | mas | olá | oi | perfeito | ótimo
messages:
  hello: olá | oi | bom dia | boa (tarde/noite) | tudo bem | como vai
  thanks: (/muito) (obrigado/obrigada) | valeu | agradeço
  goodbye: tchau | adeus | até (logo/mais/amanhã)
  what can I ask: >-
    ajuda | me ajude | preciso de ajuda | exemplos | o que (/eu) posso perguntar | o que você (pode/sabe) fazer |
    como (/isso) funciona
  how was that calculated: como (isso/isto) (é/foi) calculado | de onde vem (esse/este) número | o que significa (isso/isto)
  what does {words} mean: o que (significa/quer dizer) (o/a/os/as/) {words}
  why: por (quê/que isso)
