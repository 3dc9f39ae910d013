# What a whole message may say, as regular expressions. It is in lower case by then, with no punctuation,
# and with "what's" spelt out. The first intent that fits is taken. A capturing group is what the message is about.

# Left out before the intents are tried.
opening: '(?:(?:hi|hello|hey|ok|okay|so|and|sorry|please|thanks|fidara|(?:can|could|would) you(?= tell| explain| show| give| define| remind)|(?:tell|remind) me(?= what| how| where)|i (?:want|would like) to know) )*'
closing: '(?: (?:please|thanks|exactly|again|here|fidara|in this (?:app|chat|system)))*'

intents:
  greeting:
    - '(?:hi|hello|hey|hiya|howdy|yo|greetings|good (?:morning|afternoon|evening|day))(?: there| all| everyone)?'
    - 'how are you(?: doing)?(?: today)?'
  thanks:
    - '(?:(?:great|perfect|nice|cool|good|awesome|brilliant) )?(?:thanks|thank you|thx|ty|cheers|many thanks)(?: a lot| so much| very much)?(?: that helps)?'
  goodbye:
    - '(?:good ?)?bye|see you(?: later)?|that is all'
  limits:
    - 'what (?:can you not|can not you|can not i|can i not) (?:do|ask|answer)|what are your (?:limits|limitations)'
  overview:
    - 'help(?: me)?|i need (?:some )?help|(?:can|could) you help(?: me)?|(?:who|what) are you|what is (?:this|fidara)'
    - 'what (?:else )?(?:(?:kinds?|sorts?|types?) of )?(?:questions? |things? |stuff )?(?:can|could|should|may) (?:i|we) (?:ask|do|see|query)(?: you)?(?: about)?(?: with (?:this|you))?'
    - 'what (?:else )?(?:(?:kinds?|sorts?|types?) of )?(?:questions? |things? )?(?:can|do) you (?:do|answer|know|understand|help(?: me)? with|tell me|show me)(?: for me)?'
    - 'how (?:does (?:this|it|the chat)(?: chat| thing)? work|do i (?:use (?:this|you|it)|start|get started)|can you help(?: me)?)|where do i start'
    - '(?:(?:show|give) me )?(?:some |an |any )?(?:examples?|(?:example|sample) questions|suggestions)'
    - '(?:what|which) (?:data|information|tables|metrics|kpis|figures|measures) (?:is|are|do|can) (?:there|available|(?:you|i|we) (?:have|see|know|use|access|ask about))(?: access to)?'
    - '(?:list|show(?: me)?) (?:the |all |all the )?(?:available )?(?:metrics|tables)'
  subject:
    - 'what (?:else )?(?:can|do) (?:i ask|you know)(?: you)? about (.+)'
    - '(?:what|which) (?:columns|fields|data|information|details|filters) (?:do you have|do we have|is there|are there|are available|can i use) (?:on|for|about|in) (.+)'
    - '(?:what|which) (?:columns|fields) (?:do|does) (.+) have'
    - 'help (?:on|with) (.+)'
  working:
    - 'how (?:is|are|was|were) (?:that|this|it|these|those)(?: (?:number|figure|total|answer|result)s?)? (?:calculated|computed|worked out|derived|counted|measured)'
    - 'how (?:did|do) you (?:calculate|compute|get(?: to)?|work out|come up with|arrive at|count) (?:that|this|it|these|those)(?: (?:number|figure|total|answer|result)s?)?'
    - 'how (?:did|do) you work (?:that|this|it) out'
    - 'where (?:do|does|did) (?:that|this|it|these|those|the)(?: (?:number|figure|total|answer|result)s?| data)? come from'
    - 'explain(?: (?:that|this|it|these|the)(?: (?:number|figure|total|answer|result|calculation)s?)?)?'
    - 'show (?:me )?(?:your|the) (?:work|workings?|calculation)'
    - 'what (?:does (?:that|this|it)(?: number| figure| total)? (?:mean|include|count)|is (?:included|counted) in (?:that|this|it)(?: number| figure| total)?)'
  meaning:
    - 'what (?:do|does) (?:you|we|it) mean (?:by|to be) (.+)|what is meant by (.+)'
    - 'what (?:do|does) (.+) (?:mean|stand for)'
    - 'define (.+)'
    - '(?:what is )?(?:the |our |your )?(?:definition|meaning|formula) (?:of|for) (.+)'
    - 'how (?:is|are|was|were) (.+) (?:calculated|computed|defined|worked out|derived|measured|counted)'
    - 'how (?:do|did) (?:you|we) (?:calculate|compute|define|work out|measure) (.+)'
    - 'what counts as (.+)'
  # These may also ask for figures, so they count only where the group is a word of the catalogue.
  perhaps_meaning:
    - 'what is (?:a|an) (.+)'
    - '(?:explain|describe) (.+)'
    - '(.+) (?:definition|meaning|formula)'
    - 'what (?:does (.+) include|(?:is included|is counted|goes) in(?:to)? (.+))'
    - 'when is (?:a|an) (.+)'
    - 'what makes (?:a|an) (.+)'
  difference:
    - 'what is the difference between (.+)'
  # The group is a period.
  health:
    - 'how (?:are|were|did|have) (?:we|things)(?: been)? (?:doing|do|done|going|go|performing|perform|performed|looking)(?: overall)?(?: (.+))?'
    - 'how (?:is|was|did) (?:the |our )?(?:business|company|performance)(?: (?:doing|do|going|go|performing|perform))?(?: (.+))?'
    - 'how (?:is|was|did) (.+?)(?: going| go| looking)?'
    - '(?:(?:show|give)(?: me)? |what are )?(?:an |a |the |our |my )?(?:(?:business|company|performance) (?:overview|summary)|overview|kpis|key (?:metrics|figures|numbers))(?: of the business)?(?: (.+))?'
  own_health:
    - 'how (?:am|was|did|have) i(?: been)? (?:doing|do|done|performing|perform|performed)(?: (.+))?'
