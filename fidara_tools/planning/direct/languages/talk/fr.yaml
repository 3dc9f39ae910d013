# `de.yaml` explains the entries.

courtesies: s'il (te/vous) plaît | svp | stp | ok | et | mais | alors | bonjour | super | parfait | d'accord
messages:
  hello: bonjour | bonsoir | salut | coucou | (/comment) ça va | comment allez-vous
  thanks: merci (/beaucoup/bien/à vous/à toi) | je (te/vous) remercie
  goodbye: au revoir | à (bientôt/demain/plus) | bonne (journée/soirée)
  what can I ask: >-
    aide | (aide/aidez)-moi | j'ai besoin d'aide | exemples | que puis-je (/te/vous) demander |
    qu'est-ce que je peux (/te/vous) demander | que (peux-tu/sais-tu/pouvez-vous/savez-vous) faire |
    quelles questions puis-je poser | comment ça (marche/fonctionne)
  how was that calculated: >-
    comment (est-ce/c'est) calculé | d'où vient ce chiffre | qu'est-ce que (ça/cela) (veut dire/signifie)
  what does {words} mean: >-
    que (signifie/signifient/veut dire) (le/la/les/l'/) {words} | définition (du/des/de la/de l'/de/d') {words} |
    comment (est/sont) (calculé/défini)(/s/e/es) (le/la/les/l'/) {words} | comment calcule-t-on (le/la/les/l'/) {words}
  what is {words}: (qu'est-ce que/qu'est-ce qu'/c'est quoi) (le/la/les/l'/un/une/) {words}
  why: pourquoi (/ça/cela/donc) | comment ça se fait
  why did it fall {rest}: pourquoi (cette/la) (baisse/chute) {rest}
  why did it rise {rest}: pourquoi (cette/la) (hausse/augmentation) {rest}
  why did {words} fall {rest}: >-
    pourquoi {words} (a/ont/a-t-il/a-t-elle/ont-ils/ont-elles) (baissé/diminué/chuté/reculé) {rest} |
    pourquoi {words} (baisse/baissent/baisse-t-il/baisse-t-elle) {rest}
  why did {words} rise {rest}: >-
    pourquoi {words} (a/ont/a-t-il/a-t-elle/ont-ils/ont-elles) (augmenté/progressé/grimpé) {rest} |
    pourquoi {words} (augmente/augmentent) {rest}
  why did {words} change {rest}: pourquoi {words} (a/ont/a-t-il/a-t-elle/ont-ils/ont-elles) (changé/évolué/varié) {rest}
