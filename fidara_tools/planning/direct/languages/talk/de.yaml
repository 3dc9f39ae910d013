# Whole messages that are no question for the grammar, and their English. The first entry that fits wins.
# Brackets hold choices. Case, accents and punctuation play no part.
# {words} is one word or more, and {rest} may be none. Both are kept as they were typed.

# These may stand at either end.
courtesies: bitte | ok | okay | und | aber | also | hallo | super | prima | perfekt | gut | alles klar
messages:
  hello: hallo (/zusammen) | guten (tag/morgen/abend) | moin | servus | grüß gott | grüezi | wie (geht's/geht es) (/dir/ihnen)
  thanks: danke (/dir/ihnen/schön/sehr) | dankeschön | (vielen/besten/herzlichen) dank
  goodbye: tschüss | auf wiedersehen | bis (bald/später/morgen)
  what can I ask: >-
    hilfe | ich brauche hilfe | beispiele | was kann (ich/man) (/dich/sie/hier) (/alles) fragen |
    was (kannst du/können sie) (/alles) (/tun) | welche fragen kann ich stellen | wie funktioniert das (/hier)
  what can you not do: was (kannst du/können sie) nicht
  how was that calculated: >-
    wie (wird/wurde) (das/diese zahl) (berechnet/ermittelt) | was (bedeutet/heißt) das | woher (kommt/stammt) (das/diese zahl)
  what does {words} mean: >-
    was (bedeutet/bedeuten/heißt) (der/die/das/) {words} | definition (von/der/des) {words} | was ist mit {words} gemeint |
    wie (wird/werden/ist) (der/die/das/) {words} (berechnet/ermittelt/definiert)
  what is {words}: was ist (eine/ein/) {words}
  why: (warum/wieso/weshalb) (/das/ist das so/denn) | woran (liegt/lag) das | wie kommt das
  why did it fall {rest}: (warum/wieso/weshalb) (ist/sind) (er/sie/es/das) {rest} (gesunken/gefallen/zurückgegangen)
  why did it rise {rest}: (warum/wieso/weshalb) (ist/sind) (er/sie/es/das) {rest} (gestiegen/gewachsen)
  why did {words} fall: >-
    (warum/wieso/weshalb) (ist/sind/war/waren) {words} (so stark/so/) (gesunken/gefallen/zurückgegangen/eingebrochen/niedrig) |
    (warum/wieso/weshalb) (sank/sanken/sinkt/sinken/fiel/fielen/fällt) {words}
  why did {words} rise: >-
    (warum/wieso/weshalb) (ist/sind/war/waren) {words} (so stark/so/) (gestiegen/gewachsen/hoch) |
    (warum/wieso/weshalb) (stieg/stiegen/steigt/steigen) {words}
  why did {words} change: (warum/wieso/weshalb) (hat/haben) sich {words} (verändert/geändert)
