# `de.yaml` explains the entries.

courtesies: por favor | ok | vale | y | pero | hola | perfecto | genial
messages:
  hello: hola | buenos días | buenas (/tardes/noches) | qué tal | cómo (estás/está)
  thanks: (/muchas/mil) gracias | (te/se) lo agradezco
  goodbye: adiós | hasta (luego/pronto/mañana) | chao
  what can I ask: >-
    ayuda | ayúdame | necesito ayuda | ejemplos | qué (/te/le) puedo (preguntar/preguntarte/preguntarle) |
    qué (puedes/puede/sabes) hacer | qué preguntas puedo hacer | cómo funciona (/esto)
  how was that calculated: >-
    cómo se (calcula/calculó/ha calculado) (/esto/eso/esta cifra) | de dónde sale (esto/eso/esta cifra) | qué significa (esto/eso)
  what does {words} mean: >-
    qué (significa/significan/quiere decir) (el/la/los/las/) {words} | definición (de la/del/de) {words} |
    cómo se (calcula/calculan/define) (el/la/los/las/) {words}
  what is {words}: qué (es/son) (el/la/los/las/un/una/) {words}
  why: por qué (/es eso/pasó eso) | a qué se debe (/eso)
  why did {words} fall {rest}: >-
    por qué (bajó/bajaron/cayó/cayeron/disminuyó/disminuyeron) {words} |
    por qué (ha/han) (bajado/caído/disminuido) {words} | por qué {words} (bajó/bajaron/cayó/cayeron/disminuyó/disminuyeron) {rest}
  why did {words} rise {rest}: >-
    por qué (subió/subieron/aumentó/aumentaron/creció/crecieron) {words} |
    por qué (ha/han) (subido/aumentado/crecido) {words} | por qué {words} (subió/subieron/aumentó/aumentaron/creció/crecieron) {rest}
  why did {words} change {rest}: por qué (cambió/cambiaron/ha cambiado/han cambiado) {words} | por qué {words} (cambió/cambiaron) {rest}
  why did it fall: por qué (bajó/bajaron/cayó/cayeron/ha bajado/han bajado)
  why did it rise: por qué (subió/subieron/aumentó/aumentaron/ha subido/han subido)
