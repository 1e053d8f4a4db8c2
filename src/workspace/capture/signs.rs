//! The signs that one of the user's sentences is meant to last. All of them read folded text.
//!
//! Nearly all that people tell an agent is for the task at hand, so a sentence has to say in so many words that it is
//! for more than that. A fact that is only mentioned is left to the agent.

use crate::text::terms::content;
use crate::text::{ENGLISH_WEEKDAY, blanked, pattern};

type Test = fn(&str) -> bool;

const SIGNS: [Test; 9] = [
    is_meant_from_now_on,
    is_commandment,
    is_order_for_all_cases,
    ends_a_habit,
    asks_to_be_remembered,
    is_preference,
    is_about_the_user,
    is_decision,
    is_convention,
];
const DOUBTS: [Test; 6] =
    [is_question, is_for_the_moment, is_unsettled, is_hearsay, leans_on_the_conversation, specifies_a_program];

pub fn is_lasting(folded: &str) -> bool {
    pattern!(QUOTATION = r#""[^"]*"|“[^”]*”|「[^」]*」"#);
    let sentence = blanked(folded, QUOTATION.find_iter(folded).map(|found| found.range())).replace(['\'', '’'], "");
    SIGNS.iter().any(|is_shown_by| is_shown_by(&sentence))
        && !DOUBTS.iter().any(|is_raised_by| is_raised_by(&sentence))
        && content(folded).len() >= 2
}

fn is_meant_from_now_on(sentence: &str) -> bool {
    pattern!(
        ONWARD = r"\b(?:from (?:now|here|today) on|going forward|moving forward|henceforth|in (?:the )?future,? (?:please|pls|just|dont|do|use|always|never|ask|keep)|^in future|for good|as a (?:general )?(?:rule|thing)|(?:standing|house|general|hard) rule|for future reference|no exceptions|now and always)\b"
    );
    pattern!(
        ONWARD_IN_CHINESE = r"(?:^|[,:我你们那]|记住|就是|\p{Han} |\p{Han}店)(?:以后|今后|往后|从今|从现在)|以后都|之后都|下[次回]起|下[次回](?:记得|别|不要|直接)|一律|永远(?:不要|别|不|要)|任何时候|默认(?:只?用|都)|预设(?:只?用|都)"
    );
    pattern!(ONLY_LATER = r"以后.{0,4}$|以后再|再说|以后(?:可能|会|有|还)");
    ONWARD.is_match(sentence) || (ONWARD_IN_CHINESE.is_match(sentence) && !ONLY_LATER.is_match(sentence))
}

/// "Always" or "never" before a verb in its plain form.
fn is_commandment(sentence: &str) -> bool {
    pattern!(
        COMMANDMENT = r"(?:^|[,;] ?|\b(?:please|pls|(?:you|we)(?: should| must)|^you|^we) )(?:always|never|dont ever|do not ever) (\w+)"
    );
    pattern!(
        NO_ORDER = r"^(?:\d+|\w+(?:ed|ing|[^s]s)|mind|again|the|an?|been|had|got|seen|heard|thought|knew|said|did|saw|felt|done|sent|told|gave|made|gonna|good|so|in|on|at|too|once|before|forget|end|get|have|do|know|miss|seem|fail)$"
    );
    pattern!(AFTERTHOUGHT = r"^\w.{8,}(?:, (?:always|ever)| always)\W*$|^use .*, never \w+\W*$");
    COMMANDMENT.captures_iter(sentence).any(|order| !NO_ORDER.is_match(&order[1])) || AFTERTHOUGHT.is_match(sentence)
}

fn is_order_for_all_cases(sentence: &str) -> bool {
    pattern!(
        EVERY_TIME = r"^(?:whenever|any ?time|(?:next|every|each) time) (?:you|u|i (?:ask|say|send)) \w+[^d] |\b(?:ask|check with|confirm with) me (?:first )?before (?:you )?\w+ ?(?:any|an? |\w+s\b)|\bkeep (?:your|ur|all) (?:replies|answers|responses|messages)|\b(?:in|for) (?:everything|anything) you\b|\bin (?:all (?:my|our)|every) projects?\b|\bthat goes for\b"
    );
    pattern!(COMPLAINT = r"\b(?:every|each) time (?:you|u) .*\b(?:it|something|everything) \w+s\b");
    pattern!(
        NOT_AT_SOME_TIMES = format!(
            r"^(?:please |pls )?(?:dont|do not|no) .*\b(?:weekdays|weekends|{ENGLISH_WEEKDAY}s|(?:after|before) \d+ ?[ap]m)\b"
        )
    );
    pattern!(
        IN_CHINESE = r"凡是.{2,24}(?:都|先|请)|(?:别|不要)每次|每次.{0,12}(?:我|你).{0,10}(?:都要|都得|必须|记得)|之?前(?:都要|必须|一定要)先?(?:问|跟|给|让|经过)我"
    );
    (EVERY_TIME.is_match(sentence) && !COMPLAINT.is_match(sentence))
        || NOT_AT_SOME_TIMES.is_match(sentence)
        || IN_CHINESE.is_match(sentence)
}

/// "Stop posting" ends one job, and "stop putting emoji in commits" a habit.
fn ends_a_habit(sentence: &str) -> bool {
    pattern!(
        STOP = r"^(?:(?:please|pls|(?:can|could) (?:you|u)(?: please)?) )?(?:stop|quit) (?:adding|putting|using|ending|starting|calling|saying|writing|apologi[sz]ing|suggesting|including|signing) .*\b(?:every|all|my|me|\w{3,}[^s]s)\b|(?:别|不要|不准)再(?:用|加|写|叫|出现|推荐)"
    );
    STOP.is_match(sentence)
}

fn asks_to_be_remembered(sentence: &str) -> bool {
    pattern!(
        REMEMBER = r"^(?:please |pls |just )?(?:remember|keep in mind)(?: that| my| i| im| we| our)\b|^remember[:,] |\bwhen i (?:say|write|text) .* (?:i mean|it means)\b|(?:^|[,请要你])记住[^了]|,记住了|记得我|[我咱]们?(?:平时)?说的.{0,16}(?:指的是|就是指|是指)"
    );
    REMEMBER.is_match(sentence)
}

fn is_preference(sentence: &str) -> bool {
    pattern!(
        PREFERS = r"\bi (?:(?:really|much|generally|usually|always|strongly) )?prefer\b|\bi (?:really )?cant stand \w+ \w+ in\b|\bid (?:much )?rather (?:you|u)\b|\bi like (?:my|all(?: my)?|every) \w+|\bi (?:hate|dont like|like) (?:it )?when you\b|\bi never want\b|我.{0,8}(?:比较喜欢|更喜欢|习惯|偏好|不喜欢你|讨厌你|一向|向来)"
    );
    pattern!(
        ONE_OF_SEVERAL = r"\bprefer (?:the|this|that|it|these|those|your|option|version|number|an?|not|to (?:wait|keep|go|start))\b|第.[个版种张]|这[个版种张]|那[个版种张]|不习惯"
    );
    PREFERS.is_match(sentence) && !ONE_OF_SEVERAL.is_match(sentence)
}

fn is_about_the_user(sentence: &str) -> bool {
    pattern!(
        FACT = r"\b(?:allergic to|has an? (?:\w+ ){1,2}allergy|(?:im|i am) (?:a |red.green )?(?:vegan|vegetarian|coeliac|celiac|diabetic|dyslexic|colou?r ?blind|lactose|left.handed)|i (?:dont|do not|cant|no longer) (?:eat|drink|drive)|i (?:live|am based) in|i go by|my (?:\w+ )?(?:name|birthday|timezone|time zone|pronouns) (?:is|are|has)|my names \w+|(?:ive|weve|i have|we have) (?:moved|switched) to)\b"
    );
    pattern!(CALL_ME = r"^(?:please |just |you can )?call me \w+(?:,| not|\W*$)");
    pattern!(
        IN_CHINESE = r"[对有].{1,8}过敏|乳糖不耐|我(?:不吃|不喝|吃素)|我们?(?:已经)?搬[到去]|(?:^|[,请就])叫我.{1,5}(?:就|$)|(?:我.{1,3}[叫姓]|名字是).{1,12}不[是叫姓]"
    );
    FACT.is_match(sentence) || CALL_ME.is_match(sentence) || IN_CHINESE.is_match(sentence)
}

fn is_decision(sentence: &str) -> bool {
    pattern!(
        DECIDED = r"^(?:(?:we|i)(?:ve| have)? (?:decided|agreed|settled)|were (?:staying|sticking|standardi[sz]ing) (?:on|with))\b|^(?:final )?decision\b.{0,30}:|(?:我们?|最后|已经|组里)(?:决定|定了)|^(?:决定|定)了,.{6}|拍板|敲定"
    );
    DECIDED.is_match(sentence)
}

/// How a project or a team does things.
fn is_convention(sentence: &str) -> bool {
    pattern!(
        CONVENTION = r"^(?:\w+, )?(?:we|our team) (?:only |dont |do not )?use \w|\b(?:use|uses|we|always|never|no)\b.*\bin (?:this|our) (?:repo|project|codebase)\b|\b(?:everywhere|banned) in (?:this|our)\b|^in this (?:repo|project|codebase)\b|\b(?:our (?:default|convention|policy|standard)|house style)\b.* is\b"
    );
    pattern!(
        IN_CHINESE = r"(?:这个(?:项目|专案|仓库| ?repo ?)|[我咱]们(?:的|组|团队|公司| team).{0,14})(?:都是|都用|只用|用|不用)|统一(?:用|走)|固定(?:在|每|周)|的规矩是"
    );
    pattern!(PROPOSAL = r"吧|试试|\b(?:find|list|show|replace|rename|update|fix|remove|search|check|count)\b");
    (CONVENTION.is_match(sentence) || IN_CHINESE.is_match(sentence)) && !PROPOSAL.is_match(sentence)
}

fn is_question(sentence: &str) -> bool {
    pattern!(
        QUESTION = r"\?|^(?:what|whats|why|how|which|who|where|should|shall|is|are|does|did|do (?:you|u|i|we)|would|will|have (?:you|i))\b|\b(?:what|how) (?:do|should|can) i\b|[吗呢么]\W*$|是不是|是否|能不能|要不要|好不好|怎么|如何|为什么|为啥|什么意思|哪"
    );
    pattern!(POLITE_ORDER = r"^(?:can|could|would) (?:you|u) (?:please )?(?:stop|quit|always|never)\b");
    QUESTION.is_match(sentence) && !POLITE_ORDER.is_match(sentence)
}

fn is_for_the_moment(sentence: &str) -> bool {
    pattern!(
        MOMENT = r"\b(?:for now|right now|this (?:once|time|one|week|weekend|morning|afternoon|evening|pr|file|function|task|trip)|todays?|tonight|tomorrow|yesterday|yet|until|till? (?:then|i|we|you|\d+)|temporarily|remind me|remember to|for (?:a|one) (?:sec|second|minute|moment|bit))\b|\bhere\W*$|这次|这回|暂时|先别|先不|今天|今晚|明天|昨天|这周|这里|提醒我|(?:分钟|小时|点|天)[以之]?后"
    );
    MOMENT.is_match(&sentence.replace("from today on", "").replace("从今天", ""))
}

fn is_unsettled(sentence: &str) -> bool {
    pattern!(
        UNSETTLED = r"^if (?:we|i) (?:ever|were|had|\w+ed)\b|\b(?:maybe|might|probably|perhaps|someday|wonder\w*|thinking (?:about|of)|not sure|what if|suppose|i wish|i swear|lol|lmao|ha ?ha\w*|jk|kidding|never again)\b|^如果|要是|假如|也许|可能|说不定|考虑一?下|哈哈|再也不"
    );
    UNSETTLED.is_match(sentence)
}

/// Somebody else said it or wants it, or it is to be said to somebody else.
fn is_hearsay(sentence: &str) -> bool {
    pattern!(
        HEARSAY = r"\b(?:says|said|told|announced|thinks|reckons|wants|insists|claims|according to|apparently|should say|hes|shes)\b|^(?:tell|text|message|email|write|draft|reply|ask (?:him|her|them))\b|^(?:he|she|they)\b|(?:^|[^我们时话来直就])说[^话明的]|听说|据说|要求我们|^(?:他|她|跟|告诉|写[个一])"
    );
    HEARSAY.is_match(sentence)
}

/// Its matter is only "that" or "it", so it cannot be understood alone.
fn leans_on_the_conversation(sentence: &str) -> bool {
    pattern!(
        POINTS_BACK = r"\b(?:do|doing|use|using|like|keep|with|remember) (?:that|this|it)(?: again| way| one| format| style| from now on| going forward|,|\W*$)|^(?:that|this|it|thats|its)\b|这样|那样|这么|照这个|按这个|这[个种](?:问题|错误|情况|格式|方[式法])"
    );
    POINTS_BACK.is_match(sentence)
}

/// "The job should never overlap" orders a piece of work, and is true of the code once that is done.
fn specifies_a_program(sentence: &str) -> bool {
    pattern!(
        SPECIFIES = r"^(?:the|this|that|each|every) (?:\S+ ){1,3}(?:should|must|needs to|has to)\b|^(?:make|add|build|create|implement)\b"
    );
    SPECIFIES.is_match(sentence)
}
