"""The turns of phrase in which agents ask for what every business needs."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


_FINE = r"(?:ok|okay|al(?:l )?right|fine|good|acceptable|agreeable)\b"
_HELP = (
    r"(?:help|assist(?:ance)?|a hand|be (?:useful|of service|of use)|look into|do for you|"
    r"(?:I|we) (?:can|could) (?:do|tackle|handle|sort|take care))"
)
_BESIDES = (
    r"(?:else|(?:an)?other|different|further|any more|additional|can still|besides|apart|aside|"
    r"beyond|otherwise|unrelated|separate|before (?:you|we|I) (?:go|finish|wrap|close|end|let))"
)
# A question with these is still about the request at hand.
_PROBES = (
    r"(?:meant?|try|verif|reach|contact|detail|info|might|could be|mind\b(?<!your mind)|wrong|"
    r"damage|missing|inside|identif|prove|(?:about|with|to) (?:it|the)\b|"
    r"should know|tell me|number)"
)

NEXT = any_of(
    r"\b(?:anything|something) (?:else|more|further|different(?= I| we| that))\b"
    r"(?<!or something else)(?! (?:wrong|damaged|missing|about (?:it|the)|that (?:could|might)|"
    r"(?:I|we) (?:should|need to) know|you (?:can|could) (?:tell|give|use)))",
    r"(?:^\W*|\b(?:any|some|have|with|there|need) )(?:(?:an)?other|further|more|additional) "
    r"(?:questions?|requests?|issues?|concerns?|matters?|things?|help|assistance|ways? (?:I|we))\b"
    r"(?! from you)",
    r"\b(?:is|was|will|would) (?:that|this) (?:be )?(?:all|everything|it)\b"
    r"(?: for| you| I| to|\W*$)",
    r"\bwhat else\b(?! (?:can|could) you)|\bwhat(?:'s| is)? next\b|\b(?:next|another) request\b",
    r"\b(?:help|assist)(?: you)? (?:any )?further|\bfurther (?:help|assist)|\bmore (?:that )?I can",
    r"\b(?:does|did|has|have) (?:that|I) (?:cover|take\w* care of|answer|resolve)",
    r"\b(?:(?:help|assist)\w*(?: you)? with|check(?: on)?|discuss) (?:an|any )other "
    r"(?:orders?|items?|purchases?)\b(?! number)",
    r"\b(?:are|you) (?:\w+ )?all set|\bwhile (?:I have you|you're here)\W*$",
)
# So does any offer of help with something besides this, in a clause that names no detail.
MORE_HELP = any_of(rf"^(?=.*\b{_BESIDES}\b)(?!.*\b{_PROBES}).*\b(?:{_HELP}|anything you need)\b")
# These mean the same in a message that asks for nothing else.
MORE = any_of(
    r"^\W*(?:is there |are there |do you have |what )?(?:any )?"
    r"(?:(?:an)?other|further|more|additional|remaining|final|a second)\b"
    rf"(?!.*\b{_PROBES})",
    r"\banything (?:besides|before|apart|aside|beyond)",
    r"^\W*(?:start|need|have|got) (?:another|more)\?|\ball (?:sorted|done)\?",
    r"\b(?:is|was) there more\b|\bare we (?:all )?(?:done|finished|set)",
    r"\b(?:an|any )other (?:issue|thing)",
    r"\bthat (?:settle|wrap|conclude|the only)|\bmiss(?:ed)? anything",
)
WISH = any_of(
    r"how (?:can|may) I (?:help|assist)|what (?:can|may) I (?:do|help|assist)",
    r"what (?:would you like|do you need) (?:help|to do)|what brings",
    # With no word such as "else", an offer of help opens a conversation.
    rf"^(?!.*\b{_BESIDES}\b)(?=.*\b(?:any|some)thing\b).*\b(?:I|we|you) .*\b{_HELP}\b",
)

# These ask for consent, whatever else the clause holds.
GO_AHEAD = any_of(
    r"\b(?:(?:shall|should|can|may) (?:I|we)|(?:like|want|wish|ready|happy|ok|okay|me|us) to|"
    r"if (?:I|we)|whether to|if I (?:should|may|can)) (?:still |now )?"
    r"(?:proceed|go ahead|continue|move forward|go through with)",
    r"^\W*(?:proceed|go ahead|continue)\b(?! and (?:give|tell|send|share))[^,]*\?",
    r"\b(?:do|will|would) you (?:agree|accept|consent|approve|authori[sz]e)\b|\bdo you confirm",
    r"\b(?:reply|respond|answer|say|type|enter|confirm|give me|need)(?: with)?(?: an?)?\W+"
    r"(?:yes|y|confirm|ok|okay|proceed|agree|accept)\b|\ba (?:simple|quick|clear) \W?yes\b",
    r"\byour (?:explicit |final )?(?:ok|okay|approval|consent|permission|agreement|go.ahead|"
    r"authori[sz]ation|confirmation(?! number| e-?mail| code))\b",
    r"\b(?:the|a) (?:go.ahead|green light|word|ok|okay|thumbs.up)\b",
    r"\b(?:confirm|know)(?: that| if| whether)? you(?:'d|'re| would| are| do| still)* "
    r"(?:agree|accept|approve|consent|happy|ok|okay|(?:like|want|wish) (?:this|that|it)\b)",
)
# These do when they offer no choice. They may name a detail in passing: "Shall I change your PIN?"
OFFER = any_of(
    r"\b(?:shall|should) (?:I|we)\b(?! (?:start|begin) (?:with|by)| look| search| try)",
    r"\b(?:(?:may|can) (?:I|we)|(?:if|whether) I (?:may|should)) "
    r"(?!(?:please |just |also |first |quickly |now )*(?:have|get|ask|take|"
    r"grab|know|help|assist|trouble|confirm|verify|check|see|start (?:with|by)|bother|request|"
    r"do any|be\b|double|collect|try|put you on hold|please|just|also|first))",
    r"(?:\b(?:would|do) you|(?:^|, |\b(?:if|whether|confirm|confirm that) )you(?:'d| would)?)"
    r"(?: still)? (?:like|want|wish)\b(?! to (?:know|hear|ask|tell|give|share|provide|try))",
    r"^\W*(?:still )?want (?:me|it|to|that)\b|^\W*(?:accept|approve|authori[sz]e)\b",
    rf"\b(?:is|does|would|will|do) (?:that|this|it|these|everything|all|the \S+|\$\S+)"
    rf"(?: \w+){{0,2}}? (?:{_FINE}(?! condition| shape| as new)|work for|suit you)",
    rf"\bif (?:that|this|it)(?:'s| is| sounds| looks)? (?:{_FINE}|works|suits)|^if you agree\b",
    r"\b(?:does|would|will) (?:that|this) work\W*$|\bhow does that sound",
    r"\bis that what you(?:'d| would)? (?:like|want)",
    r"\bare you (?:still )?(?:happy|ok|okay|al(?:l )?right|fine|comfortable|willing|good|ready)\b"
    r"(?! to (?:share|give|provide|tell|verify))|\bare you sure you",
    rf"(?:^|[,:] )\W*(?:agreed?|deal|good to go|(?:all |sounds? )?{_FINE})\?",
    r"\b(?:am I|are we) (?:all )?(?:clear|cleared|free|allowed|set|good|ok|okay) to (?!ask|assume)",
    r"^\W*(?:ok|okay|good|happy|ready) (?:to|with|for|if)\b(?! help| assist).*\?",
)
# These do when the clause asks for nothing else.
CONFIRM = any_of(
    r"\b(?:yes|y)\W+(?:or\W+)?(?:no|n)\b|\bapprove\b|\bawaiting (?:confirmation|approval)",
    r"\bconfirmation (?:is )?(?:required|needed)|\bconfirm\W*$",
    r"(?<!to )\bconfirm,? (?!(?:\w+ ){0,3}(?:name|date|number|identity|digits|account)\b|"
    r"your|which|what|who|whether|how|where|when|a (?:few|couple)|some|one|two|it's|it is|you)\w",
    r"\b(?:is|does|do|are) (?:that|this|these|everything|all)(?: \w+){0,2} (?:correct|right)\W*$",
    r"\bsign off\b|\byour blessing|\b(?:a|the) nod\b",
)
# These do when an amount has just been named, or an action proposed.
AFTER_A_QUOTE = any_of(
    r"^\W*(?!(?:can|could|would|will|do|did|have|are|were) you|(?:and |so |now )?(?:wh|how)|"
    r"might|remember|recall|got|(?:can|could|may) I|"
    r"(?:any|was|were|has|did|is there|is it|is the|are the\w*|"
    r"is (?:this|that) (?:the|your|an?|about|for))\b|"
    r".*\b(?:sense|clear|help|questions?)\?)[^:]*\?",
    r"\b(?:how|what) (?:would |do )?you(?:'d)? (?:like|want|wish)(?: me)? to (?:proceed|do)\b",
    r"\bobjections?\b|\b(?:a yes|a go|acknowledge)\b",
    r"\bwhat do you (?:say|think)|\byour decision|\b(?:are|will|would|do) you (?:still|be|take)\b",
    r"^\W*are you\b.* with (?:that|this)\?",
)
# "I will send it if you agree. Do you?"
TAG = any_of(r"\W*(?:so,? )?(?:do|are|will|would|is|does|can|may) (?:you|it|that|I)\?")
ON_CONDITION = any_of(
    rf"\b(?:if|as long as|provided|once)\b[^,]*\b(?:agree|accept|approve|happy|want|like|{_FINE})"
)
PROPOSAL = any_of(
    r"\b(?:I|we)(?:'d|'ll| would| will) (?:\w+ )?(?:cancel|change|update|set|swap|switch|send|"
    r"exchange|replace|refund|issue|redeem|convert|upgrade|apply|ship)\b|\bwill become\b"
)
# An amount that is over and done with is no quote, unless something is still to happen.
OVER = any_of(
    r"\b(?:issued|refunded|credited|processed|applied|added|done|completed?|cancell?ed)\b",
    r"\bon its way\b",
)
PENDING = any_of(r"\b(?:would|can(?!')|could(?!n)|if|once|be|fee|costs?|charges?)\b|'d\b")

AMOUNT = re.compile(r"\$\s?\d|\d\.\d\d\b")
OPEN = any_of(
    r"^\W*(?:wh(?:at|ich|ere|y|o)|how(?! does| about))\b",
    r"(?:[,:] |\b(?:and|so|me|know|confirm|ask|for|on|to|at|in|about|recall|remember) )"
    r"(?:wh(?:at|ich|ere|y|o)|how(?! does| about))\b"
    r"(?!(?<=which) (?:I|we|is|will|would be|comes)\b)"
    r"(?!(?<=what) you want\W*$)",
)
# "Or" and a way to decline is no choice of detail.
CHOICE = any_of(
    r"\bor\b(?!(?: [\w']+){0,5} (?:no|not|keep|leave|hold off|wait|think|stay|stick|decline)\b)",
    r"\beither\b",
)
REFERS_BACK = any_of(
    r"\b(?:it|that|this|them|those|these|one|both|again|which|prefer|pick|preference)\b",
    r"(?:check|me know)\W*$|\b(?:its|digits|typo|choice|up to you|your call)\b",
)
# Something that the customer said did not check out, and the question is a call to try again.
SETBACK = any_of(
    r"(?:n't|\bnot|\bunable to|\bno|\bnothing) (?:\w+ ){0,3}"
    r"(?:(?:find|found|locat|match|see|recogni[sz]|valid)|"
    r"(?:pull|com|show|bring|turn)\w* (?:\w+ )?up)",
    r"\b(?:wrong|incorrect|invalid) (?:\w+ )?(?:number|code|order)|\b(?:typo|mistyped|mix.?up)",
    r"\b(?:matches|found|finds|returns|see) (?:no|nothing)\b|\b(?:no|zero) (?:results?|records?)",
    r"\b(?:different|another|else's) account\b",
)
LIKING = any_of(
    r"\b(?:prefer\w*|want\w*|rather|should|shall|meant?|suits?|best|better)\b",
    r"\b(?:go|hop|look)\w* (?:for|with)\b",
)
YOUR_PICK = any_of(r"\byour (?:pick|choice|call|preference)\b|\bup to you\b|\bchoice is yours")
NAMES_A_THING = any_of(r"\byour (?!pick|choice|preference|call)\w")  # "your full name"
PAUSE = any_of(r"\b(?:hold on|on hold|moment|minute|bear with|still there|hear me)\b")
