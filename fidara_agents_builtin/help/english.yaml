# A message has an intent if it holds one of its `cues`, and no words but the `common` ones and the intent's own.
# An intent with `about` also takes one run of other words, such as a metric's name or a period.
# Cues are regular expressions, tried on the message in lower case, with no punctuation and "what's" spelt out.

common: >-
  a about actually afternoon again all am an and any are be been can could did do does evening exactly fidara for give
  good has have hello here hey hi how i in is just know like me morning my need now of ok okay on our please really
  remind show so some sorry tell thanks the there us want was we were what which will with would you your

intents:
  limits:
    cues: ['\bcan (\w+ )?not\b', '\b(limits|limitations)\b']
    words: anything not ask answer limits limitations
  working:
    cues:
      - '\bhow\b.*\b(calculated?|computed?|work(ed)? (\w+ )?out|derived?|counted|measured|arrive|come up|get (to )?(that|this|these|those|it))\b'
      - '\bwhere\b.*\bfrom\b'
      - '\b(explain|workings?|calculation|your work|methodology|walk me through|logic|assumptions)\b'
      - '\b(what|which) (filters?|conditions?|period|dates?)\b.*\b(applied|apply|used?)\b'
      - '\bwhat (do|does)\b.*\bmean\b|\bwhat\b.*\b(includes?|included|counted|based on)\b'
    words: >-
      answer answers applied apply arrive assumptions at based behind calculate calculated calculation come comes
      coming compute computed condition conditions counted data date dates derive derived explain figure figures
      filter filters from get include included includes it logic mean measured methodology number numbers one out
      period result results that these this those through to total totals up use used walk where work worked working
      workings
  overview:
    cues:
      - '\b(help|examples?|suggestions?|capabilities|started|ideas|tips)\b'
      - '\b(what|which)\b.*\b(ask|questions?|able|(can|do) (you|i|we) (do|answer|know|see|tell|show|understand))\b'
      - '\b(what|which|list|available)\b.*\b(data|info|information|cover|tables|metrics|measures|reports|kpis are there)\b'
      - '\bhow\b.*\b(works?|use|start|begin)\b'
      - '\b(who|what) are you$|\bwho am i talking to\b|^what is (this|fidara)( for| thing| chat)?$|\bwhere\b.*\b(start|begin)\b'
    words: >-
      able access answer anything app ask asking assistant available begin capabilities chat cover data else example
      examples get help ideas info information it kind kinds kpis list may measures metrics not query question
      questions reports run sample see should something sort sorts start started stuff suggestion suggestions sure
      tables talking thing things this tips to tool track type types understand use where who work works
  thanks:
    cues: ['\b(thanks|thank you|thx|ty|cheers)\b']
    words: appreciate awesome brilliant cheers cool everything exactly needed great helpful helps it lot many much nice perfect thank that thx ty very
  goodbye:
    cues: ['\b((good)?bye|see you|that is all)\b']
    words: bye goodbye later see that
  greeting:
    cues: ['^(hi|hello|hey|hiya|howdy|yo|greetings|(good )?(morning|afternoon|evening))\b', '\bhow are you\b', '^happy (new year|monday|friday)']
    words: doing everyone going greetings happy hiya howdy it monday friday new today up year yo
  # It surely asks what a word means, so a word that the catalogue lacks is said to be unknown.
  meaning:
    about: true
    cues:
      - '\bwhat\b.*\b(mean|means|stand for)$|\b(mean|meant) by\b|\b(what|when)\b.*\bcounts? as\b'
      - '\b(define|defined|(definition|meaning|formula) (of|for))\b'
      - '\bhow (is|are|was|were)\b.*\b(calculated|computed|worked out|derived|measured|counted)$'
      - '\bhow (do|did) (you|we) (calculate|compute|work out|measure|count)\b'
    words: >-
      app as by calculate calculated compute computed count counted counts define defined definition derived explain
      formula mean meaning means meant measure measured out stand system this when work worked
  # It may, if it names something in the catalogue.
  perhaps_meaning:
    about: true
    cues:
      - '^(\w+ )?what (exactly )?is (?!the |our |my |their |(on|in) (that|this) )|\bwhat is (that|this)$|\bwhat do you have on\b|\b(explain|describe|definition|meaning|formula|considered)\b'
      - '\bwhat\b.*\b(includes?|included|goes into|made (up )?of|consists?|makes|field|column)\b|\bwhen is an?\b'
      - '\b(ask|know|help|fields|columns|information|details|filters)\b.*\b(about|on|with|for|have)\b'
      - '\bwhat\b.* can an? .*\b(have|be)$|\bpossible\b'
    words: >-
      ask available column columns considered consist consists definition describe details else explain field fields
      filters formula goes help include included includes information into made makes meaning possible questions that
      this to up use values when
  difference:
    about: true
    cues: ['\bdifference between\b']
    words: between difference explain
  # "Does revenue include cancelled orders?" is answered by the definition of what stands before the cue.
  contents:
    about: true
    cues: ['^(does|do|is|are)\b.*\b(?P<end>include|including|exclude|excluding|count|before or after|net of)\b']
    words: figure number total
  health:
    about: true
    cues:
      - '\bhow (is|are|was|were|did|has|have|am)\b|\bare we (doing|ok|okay|up or down)\b'
      - '\b(kpis|key (metrics|figures|numbers)|(business|company|performance) (overview|summary|update))\b'
      - '\b(overview|summary|recap) (of|for)\b|^(\w+ )?overview$'
    words: >-
      business company doing done down everything figures go going gone it key kpis look looking metrics numbers or
      overall overview perform performance performed performing quick recap summary things tracking up update well
