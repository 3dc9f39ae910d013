# Words that tell what a question means, by language. Case and accents do not count, and * is any run of letters.
# A question need not be in its asker's language, so all are tried at once.

# It asks for the whole company's figure.
whole:
  en: company | companywide | business | firm | organi*ation | everyone | everybody | overall
  de: firma | firmen* | unternehmen* | konzern* | gesamtunternehmen* | ganze* betrieb* | insgesamt | alle zusammen
  fr: entreprise | société | compagnie | tout le monde | global* | au total | dans l'ensemble
  es: empresa | compañía | negocio | todo el mundo | entre todos | global* | en total | en conjunto
  pt: empresa | companhia | negócio | todo mundo | todo o mundo | global* | no total | no geral
  ar: "*شركة | *شركتنا | *مؤسسة | *منشأة | الجميع | للجميع | إجمالا* | ككل"

# What follows is not so, or not yet.
negation:
  en: not | no | non | never | without | except | exclud* | but | other | outside | ignor* | *n't | to be | awaiting
  de: nicht | nie | ohne | kein* | außer
  fr: pas | non | jamais | sans | sauf | hors
  es: no | nunca | sin | excepto | salvo
  pt: não | nunca | sem | exceto
  ar: غير | بدون | باستثناء | ليس | ليست | لم

# A status that says that nothing is owed, and one that says that something is.
settled:
  en: paid | settled | cleared
  de: bezahlt | beglichen | ausgeglichen
  fr: payé* | réglé* | soldé*
  es: pagad* | cobrad*
  pt: pago | paga | quitad*
  ar: مدفوع* | مسدد*
owing:
  en: open | unpaid | not paid | outstanding | due
  de: offen | unbezahlt
  fr: ouvert* | impayé*
  es: abiert* | impagad* | pendiente
  pt: abert* | pendente
  ar: مفتوح* | مستحق*

# The name of a column that holds what is still owed.
balance:
  en: balance | outstanding | residual | owed | owing | amount due
