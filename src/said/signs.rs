//! The signs that one of the user's sentences is meant to last. All of them read folded text.

use crate::text::terms::content;
use crate::text::{blanked, pattern};

const SIGNS: [fn(&str) -> bool; 7] = [
    is_meant_from_now_on,
    is_standing_order,
    asks_to_be_remembered,
    is_preference,
    is_about_the_user,
    is_decision,
    is_convention,
];

pub fn is_lasting(folded: &str) -> bool {
    pattern!(QUOTATION = r#""[^"]*"|“[^”]*”|「[^」]*」"#);
    let sentence = blanked(folded, QUOTATION.find_iter(folded).map(|found| found.range())).replace(['\'', '’'], "");
    let is_ruled_out = [is_question, is_for_the_moment, is_unsettled, is_hearsay, leans_on_the_conversation];
    content(folded).len() >= 2
        && SIGNS.iter().any(|is_shown_by| is_shown_by(&sentence))
        && !is_ruled_out.iter().any(|rules_out| rules_out(&sentence))
}

fn is_meant_from_now_on(sentence: &str) -> bool {
    pattern!(
        ONWARD = r"\b(?:from (?:now|here|today) on|going forwards?|moving forward|henceforth|in (?:the )?future,? (?:please|pls|just|dont|do|use|always|never|ask|keep)|^in future|for good|permanently|by default|as a rule|(?:standing|new|house|general) rule|rule going|for future reference|(?:next time|whenever|any ?time|every time|each time) (?:you|u|i ask|i say|i send))\b|(?:^|[ ,:我你们])(?:以后|今后|往后|之后都|从今|从现在)|以后都|下次(?:记得|别|不要|先|直接)|一律|永远(?:不要|别|不)|任何时候|默认(?:用|都)|预设(?:用|都)"
    );
    pattern!(COMPLAINT = r"\b(?:every|each) time (?:you|u) .*\b(?:it|something|everything) \w+s\b|以后再|再说");
    ONWARD.is_match(sentence) && !COMPLAINT.is_match(sentence)
}

/// "Always" or "never" before a verb in its plain form, or an order with a word that widens it to all cases.
fn is_standing_order(sentence: &str) -> bool {
    pattern!(
        COMMANDMENT = r"(?:^|[,:;] ?|\b(?:please|pls|and|you (?:should|must|can)|we(?: should| must)?) )(?:always|never|dont ever|do not ever) (\w+)"
    );
    pattern!(
        NO_ORDER = r"^(?:\w+(?:ed|ing|[^s]s)|mind|again|the|an?|been|had|got|seen|heard|thought|knew|said|did|saw|felt|done|gonna|good|so|in|on|at|too|once|before|forget|end|get|have)$"
    );
    pattern!(
        OTHER_ORDER = r", always\W*$|, never \w+\W*$|^(?:(?:please|pls|(?:can|could) you(?: please)?) )?(?:stop|quit) \w+ing \w+|\b(?:ask|check with|confirm with) me (?:first )?before (?:you )?\w+ ?(?:any|an? |\w+s\b)|\bkeep (?:your|ur|all) (?:replies|answers|responses|messages)|\bin (?:everything|anything) you\b|\bin all (?:my|our)\b|别再|不要再|不准再|(?:别|不要)每次|每次.{0,14}(?:都要|都得|必须|记得)|之?前(?:都要|必须|一定要)先?"
    );
    pattern!(
        FOR_ALL_CASES = r"^(?:please |pls )?(?:dont|do not|no|only) .*\b(?:anything|any \w+|ever|weekdays|weekends|\w+days|(?:after|before) \d+ ?[ap]m|in (?:our|my) \w+s)\b"
    );
    COMMANDMENT.captures_iter(sentence).any(|order| !NO_ORDER.is_match(&order[1]))
        || OTHER_ORDER.is_match(sentence)
        || FOR_ALL_CASES.is_match(sentence)
}

fn asks_to_be_remembered(sentence: &str) -> bool {
    pattern!(
        REMEMBER = r"^(?:please |pls |just )?(?:remember|keep in mind|note)(?: that|:|,| my| i| im| we| our)\b|^remember:|\bremember (?:that|this)\W*$|\bwhen i (?:say|write) .* i mean\b|记住|记得我|我说的?.{0,16}(?:指的是|就是指|是指)"
    );
    REMEMBER.is_match(sentence)
}

fn is_preference(sentence: &str) -> bool {
    pattern!(
        PREFERS = r"\bi (?:(?:really|much|generally|usually|always|strongly) )?(?:prefer|cant stand)\b|\bid (?:much )?rather (?:you|u)\b|\bi (?:like|want) (?:my|all(?: my)?|every) \w+|\bi (?:hate|dont like|like) (?:it )?when you\b|我.{0,8}(?:比较喜欢|更喜欢|习惯|偏好|不喜欢你|讨厌你)"
    );
    pattern!(
        ONE_OF_SEVERAL = r"\b(?:prefer|stand) (?:the|this|that|it|these|those|your|option|version|number)\b|第.[个版种张]|这[个版种张]|那[个版种张]|不习惯"
    );
    PREFERS.is_match(sentence) && !ONE_OF_SEVERAL.is_match(sentence)
}

fn is_about_the_user(sentence: &str) -> bool {
    pattern!(
        FACT = r"\b(?:allergic to|(?:im|i am) (?:a )?(?:vegan|vegetarian|coeliac|celiac|diabetic|colou?r ?blind|lactose|left.handed)|i (?:dont|do not|cant|no longer) (?:eat|drink|drive)|i (?:live|am based) in|my (?:\w+ )?(?:name|birthday|timezone|time zone|pronouns) (?:is|are|has)|(?:ive|weve|i have|we have) (?:moved|switched) to)\b|^(?:please |just )?call me \w+(?:,| not|\W*$)|过敏|我(?:不吃|不喝|吃素)|我们?(?:已经)?搬[到去]|(?:^|[,请就])叫我.{1,5}(?:就|$)|我.{1,3}叫.{1,5}不[是叫]"
    );
    FACT.is_match(sentence)
}

fn is_decision(sentence: &str) -> bool {
    pattern!(
        DECIDED = r"\b(?:(?:we|i)(?:ve| have)? (?:decided|agreed|settled) (?:to|on|that|were|against)|were (?:staying|sticking|standardi[sz]ing) (?:on|with))\b|\b(?:final )?decision(?: is| made)?:|(?:我们?|最后|已经)(?:决定|定了)|^(?:决定|定)了,.{6}|拍板|敲定"
    );
    DECIDED.is_match(sentence)
}

/// How a project or a team does things.
fn is_convention(sentence: &str) -> bool {
    pattern!(
        CONVENTION = r"^(?:\w+, )?(?:we|our team) (?:only |dont |do not )?use \w|\b(?:use|uses|we|always|never|all)\b.*\bin this (?:repo|project|codebase)\b|^in this (?:repo|project|codebase)\b|\bour (?:default|convention|policy|standard)\b.* is\b|(?:这个(?:项目|专案|仓库| ?repo ?)|我们.{0,10})(?:都是|都用|只用|用|不用)|统一用|固定(?:在|每|周)"
    );
    pattern!(PROPOSAL = r"吧|试试|\b(?:find|list|show|replace|rename|update|fix|remove|search|check|count)\b");
    CONVENTION.is_match(sentence) && !PROPOSAL.is_match(sentence)
}

fn is_question(sentence: &str) -> bool {
    pattern!(
        QUESTION = r"\?|^(?:what|whats|why|how|which|who|where|should|shall|is|are|does|did|do (?:you|u|i|we)|would|will|have (?:you|i))\b|[吗呢]\W*$|是不是|要不要|好不好|怎么|为什么|为啥|什么意思|哪"
    );
    pattern!(POLITE_ORDER = r"^(?:can|could|would) (?:you|u) (?:please )?(?:stop|always|never)\b");
    QUESTION.is_match(sentence) && !POLITE_ORDER.is_match(sentence)
}

fn is_for_the_moment(sentence: &str) -> bool {
    pattern!(
        MOMENT = r"\b(?:for now|right now|this (?:once|time|one|week|weekend|morning|afternoon|evening|pr|file|function|task|trip)|today|tonight|tomorrow|yesterday|yet|until|till?|temporarily|remind me|remember to|for (?:a|one) (?:sec|second|minute|moment|bit))\b|\bhere\W*$|这次|这回|暂时|先别|先不|今天|今晚|明天|昨天|这周|这里|这边|提醒我|(?:分钟|小时|点|天)[以之]?后"
    );
    MOMENT.is_match(&sentence.replace("from today on", ""))
}

fn is_unsettled(sentence: &str) -> bool {
    pattern!(
        UNSETTLED = r"^if (?:we|i) (?:ever|were|had|\w+ed)\b|\b(?:maybe|might|probably|perhaps|someday|wonder\w*|thinking (?:about|of)|not sure|what if|suppose|i wish|i swear|lol|lmao|haha\w*|jk|kidding|never again)\b|要是|假如|也许|可能|说不定|考虑|哈哈|再也不"
    );
    UNSETTLED.is_match(sentence)
}

/// Somebody else said it or wants it, or it is to be said to somebody else.
fn is_hearsay(sentence: &str) -> bool {
    pattern!(
        HEARSAY = r"\b(?:says|said|told|thinks|reckons|wants|insists|claims|according to|apparently|should say)\b|^(?:tell|text|message|email|write|draft|reply|ask (?:him|her|them))\b|^(?:he|she|they)\b|(?:^|[^我话来])说[^话明的]|听说|据说|要求我们|^(?:他|她|跟|告诉|回复?.{1,3}说|写[个一])"
    );
    HEARSAY.is_match(sentence)
}

/// Its matter is only "that" or "it", so it cannot be understood alone.
fn leans_on_the_conversation(sentence: &str) -> bool {
    pattern!(
        POINTS_BACK = r"\b(?:do|doing|use|using|like|keep|with) (?:that|this|it)(?: again| way| one| format| style| from now on| going forward|,|\W*$)|^(?:that|this|it|thats|its)\b|这样|那样|这么|照这个|按这个"
    );
    POINTS_BACK.is_match(sentence)
}
