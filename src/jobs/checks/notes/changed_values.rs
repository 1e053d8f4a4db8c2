//! An entry's value has changed: a newer line is the same sentence with another value, or says "from X to Y".

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::sentence::{Sentence, Value, telling_words};
use super::subjects;
use crate::base::FragmentId;
use crate::config::Role;
use crate::jobs::reflect::{Conflict, Memory, Mending, Order, Reason, mending};
use crate::review::Risk;
use crate::text::{CHINESE_WEEKDAY, Cue, ENGLISH_WEEKDAY, fold, pattern};
use crate::workspace::Fragment;

/// A line that says "from X to Y".
struct StatedChange {
    old: Value,
    new: Value,
    /// All other words of its clause, apart from the verb.
    subject: BTreeSet<String>,
}

impl StatedChange {
    fn of(line: &Sentence) -> Option<Self> {
        pattern!(FROM = r"(?:\bfrom(?: [a-z]+)?|[从由]\p{Han}{0,2})$");
        pattern!(TO = r"^(?:(?:[a-z]+ )?to(?: [a-z]+)?|\p{Han}{1,4}[为成到至用]\p{Han}{0,2})$");
        let is_a_change = |[old, new]: &&[Value; 2]| {
            FROM.is_match(&line.folded(old.start.saturating_sub(3)..old.start))
                && TO.is_match(&line.folded(old.end..new.start))
        };
        let [old, new] = line.values.array_windows().find(is_a_change).cloned().or_else(|| two_words_in(line))?;
        let clause = line.clause_around(&(old.start..new.end));
        let is_done = Cue::Change.is_in(&line.folded(clause.clone()))
            && !line.is_hedged()
            && !Cue::any_in(&[Cue::Negation, Cue::Reverted, Cue::Trouble], &line.folded(0..line.tokens.len()));
        let around = [clause.start..old.start, old.end..new.start, new.end..clause.end];
        let subject = around.into_iter().flat_map(|part| line.words_without(part, &[Cue::Change])).collect();
        (is_done && line.is_a_number(&old) == line.is_a_number(&new)).then_some(Self { old, new, subject })
    }

    fn is_about(&self, entry: &Sentence, line: &Sentence) -> bool {
        let own_words = telling_words(&entry.tokens).intersection(&self.subject).count();
        // The old value counts as a word that both have.
        own_words > 0 && self.subject.is_subset(&entry.reach()) && subjects::agree(entry, line, own_words + 1)
    }

    /// Whether the entry is true once this one value is swapped: its unit stays, and nothing else there depends on it.
    fn can_be_swapped_into(&self, entry: &Sentence, value: &Value, line: &Sentence) -> bool {
        pattern!(TIED = format!(r"\b{ENGLISH_WEEKDAY}\b|[周期]{CHINESE_WEEKDAY}"));
        pattern!(COUNTS_A_LIST = r"^[^,.;。]*[(（:：][^)）]*[,，、]");
        let text = &entry.fragment().text;
        let word_after = |line: &Sentence, value: &Value| {
            let next = line.tokens.get(value.end).filter(|_| line.clause_around(value).end > value.end)?;
            telling_words(std::slice::from_ref(next)).pop_first()
        };
        let keeps_its_unit = word_after(line, &self.new).is_none_or(|unit| Some(unit) == word_after(entry, value));
        let clause = entry.clause_around(value);
        let numbers = entry.values.iter().filter(|other| clause.contains(&other.start) && entry.is_a_number(other));
        let is_alone = text.matches(entry.written(value)).count() == 1 && numbers.count() <= 1;
        let is_tied =
            TIED.is_match(&entry.folded(clause)) || COUNTS_A_LIST.is_match(&text[entry.place_of(value).end..]);
        keeps_its_unit && is_alone && !is_tied
    }
}

/// A name in lower case, such as a host's, shows only in a clause that ends in "from X to Y".
fn two_words_in(line: &Sentence) -> Option<[Value; 2]> {
    let is_the_form = |at: &usize| {
        line.tokens[*at].folded == "from"
            && line.tokens[at + 2].folded == "to"
            && line.clause_around(&(*at..at + 1)).end == at + 4
    };
    let from = (0..line.tokens.len().saturating_sub(3)).find(is_the_form)?;
    Some([from + 1..from + 2, from + 3..from + 4])
}

/// What one newer line says that a value of an entry is.
struct NewerValue<'l, 's> {
    line: &'l Sentence<'s>,
    new: Value,
    is_explicit: bool,
    can_be_swapped: bool,
}

impl NewerValue<'_, '_> {
    fn value(&self) -> String {
        self.line.folded(self.new.clone())
    }
}

/// An entry's position, and the first token of one of its values.
type Slot = (usize, usize);

/// The entries that can be contradicted, and what the lines so far have said of their values.
struct Tracker<'l, 's> {
    entries: Vec<&'l Sentence<'s>>,
    by_frame: HashMap<i64, Vec<Slot>>,
    /// By each value and each word in lower case that they have, or have been said to have.
    by_value: HashMap<String, BTreeSet<Slot>>,
    /// The lines that agree on the latest value, while that is not the entry's.
    changed: BTreeMap<Slot, Vec<NewerValue<'l, 's>>>,
    /// The values of which one day has given several.
    unsettled: HashSet<Slot>,
    last_sighted: HashMap<Slot, (&'s Fragment, String)>,
}

impl<'l, 's> Tracker<'l, 's> {
    fn of(entries: impl Iterator<Item = &'l Sentence<'s>>) -> Self {
        let mut tracker = Self {
            entries: entries.collect(),
            by_frame: HashMap::new(),
            by_value: HashMap::new(),
            changed: BTreeMap::new(),
            unsettled: HashSet::new(),
            last_sighted: HashMap::new(),
        };
        for (at, entry) in tracker.entries.iter().enumerate() {
            for value in &entry.values {
                tracker.by_frame.entry(entry.frame_around(value)).or_default().push((at, value.start));
                tracker.by_value.entry(entry.folded(value.clone())).or_default().insert((at, value.start));
            }
            let is_in_lower_case =
                |word: &usize| entry.written(&(*word..word + 1)).starts_with(|c: char| c.is_ascii_lowercase());
            for word in (1..entry.tokens.len()).filter(is_in_lower_case) {
                tracker.by_value.entry(entry.tokens[word].folded.clone()).or_default().insert((at, word));
            }
        }
        tracker
    }

    fn at(&self, (entry, start): Slot) -> (&'l Sentence<'s>, Value) {
        let entry = self.entries[entry];
        (entry, entry.values.iter().find(|value| value.start == start).cloned().unwrap_or(start..start + 1))
    }

    /// `is_later` says whether the line was written after an entry.
    fn read(&mut self, line: &'l Sentence<'s>, is_later: impl Fn(&Sentence) -> bool) {
        let found = self.by_stated_change(line).or_else(|| self.by_same_sentence(line));
        match found.filter(|(slot, _)| is_later(self.at(*slot).0)) {
            Some((slot, sighting)) => self.note(slot, sighting),
            None => self.drop_what_is_in_doubt(line),
        }
    }

    fn by_same_sentence(&self, line: &'l Sentence<'s>) -> Option<(Slot, NewerValue<'l, 's>)> {
        let sighting_of = |new: &Value| {
            let slots = self.by_frame.get(&line.frame_around(new))?.iter().copied();
            let shared_words =
                line.words_without(0..new.start, &[]).len() + line.words_without(new.end..line.tokens.len(), &[]).len();
            let slot = self.the_only_one(slots, line, |entry| subjects::agree(entry, line, shared_words))?;
            let (entry, old) = self.at(slot);
            let is_news = self.changed.contains_key(&slot) || entry.folded(old.clone()) != line.folded(new.clone());
            let is_certain = entry.is_the_only_one(&old) && line.is_the_only_one(new) && !line.is_hedged();
            (is_news && is_certain)
                .then(|| (slot, NewerValue { line, new: new.clone(), is_explicit: false, can_be_swapped: true }))
        };
        line.values.iter().find_map(sighting_of)
    }

    fn by_stated_change(&self, line: &'l Sentence<'s>) -> Option<(Slot, NewerValue<'l, 's>)> {
        let change = StatedChange::of(line)?;
        let slots = self.by_value.get(&line.folded(change.old.clone()))?.iter().copied();
        let slot = self.the_only_one(slots, line, |entry| change.is_about(entry, line))?;
        let (entry, old) = self.at(slot);
        let can_be_swapped = change.can_be_swapped_into(entry, &old, line);
        // An entry that has both values tells of the change itself.
        let knows_of_it =
            entry.values.iter().any(|own| *own != old && entry.folded(own.clone()) == line.folded(change.new.clone()));
        (!knows_of_it).then_some((slot, NewerValue { line, new: change.new, is_explicit: true, can_be_swapped }))
    }

    /// The first of some slots, if all that fit are of one entry.
    fn the_only_one(
        &self,
        slots: impl Iterator<Item = Slot>,
        line: &Sentence,
        fits: impl Fn(&Sentence) -> bool,
    ) -> Option<Slot> {
        let others = slots.filter(|(entry, _)| self.entries[*entry].fragment().id != line.fragment().id);
        let mut fitting = others.filter(|(entry, _)| fits(self.entries[*entry]));
        let first = fitting.next()?;
        fitting.all(|(entry, _)| entry == first.0).then_some(first)
    }

    fn note(&mut self, slot: Slot, sighting: NewerValue<'l, 's>) {
        let (entry, old) = self.at(slot);
        let (value, line) = (sighting.value(), sighting.line.fragment());
        // Two values on one day, with no word of a change, are a list or a series of readings.
        let is_a_second = |(last, last_value): &(&Fragment, String)| last.date == line.date && *last_value != value;
        if !sighting.is_explicit && self.last_sighted.get(&slot).is_some_and(is_a_second) {
            self.unsettled.insert(slot);
        }
        self.last_sighted.insert(slot, (line, value.clone()));
        if value == entry.folded(old) {
            self.changed.remove(&slot);
            return;
        }
        self.by_value.entry(value.clone()).or_default().insert(slot);
        let agreeing = self.changed.entry(slot).or_default();
        agreeing.retain(|earlier| earlier.value() == value);
        agreeing.push(sighting);
    }

    /// A later line may take a change back in words that only a model understands. It is enough that it names the subject,
    /// or that it takes something back further down the same list.
    fn drop_what_is_in_doubt(&mut self, line: &Sentence) {
        if self.changed.is_empty() {
            return;
        }
        let folded = fold(&line.fragment().plain);
        let is_taken_back = Cue::Reverted.is_in(&folded);
        if !is_taken_back && !Cue::any_in(&[Cue::Change, Cue::Ended], &folded) {
            return;
        }
        let words = telling_words(&line.tokens);
        let entries = &self.entries;
        let is_under_it = |last: &NewerValue| are_one_list(last.line, line);
        self.changed.retain(|(entry, _), sightings| {
            let subject =
                entries[*entry].tokens.iter().find_map(|token| telling_words(std::slice::from_ref(token)).pop_first());
            let confirms = sightings.last().is_some_and(|last| words.contains(&last.value()));
            let is_meant = subject.is_some_and(|subject| words.contains(&subject))
                || (is_taken_back && sightings.last().is_some_and(is_under_it));
            !is_meant || (confirms && !is_taken_back)
        });
    }

    fn conflicts(&self) -> impl Iterator<Item = Conflict<'s>> {
        let settled = self.changed.iter().filter(|(slot, _)| !self.unsettled.contains(slot));
        settled.flat_map(move |(slot, sightings)| {
            // Each edit would leave the entry's other value as it was.
            let has_another = self.changed.range((slot.0, 0)..(slot.0 + 1, 0)).count() > 1;
            sightings.iter().map(move |sighting| self.conflict(*slot, sighting, has_another))
        })
    }

    fn conflict(&self, slot: Slot, sighting: &NewerValue<'l, 's>, has_another: bool) -> Conflict<'s> {
        let (entry, old) = self.at(slot);
        let NewerValue { line, new, is_explicit, can_be_swapped } = sighting;
        let is_said_in_memory = line.line.role == Role::Core && !is_explicit && entry.line.role == Role::Core;
        let mending = if has_another || !can_be_swapped {
            Mending::Ask
        } else if is_said_in_memory && entry.line.children.is_empty() {
            Mending::Retire
        } else {
            mending::replace(entry.fragment(), line.fragment(), entry.place_of(&old), line.written(new))
        };
        let has_secret = entry.fragment().has_secret() || line.fragment().has_secret();
        let values = Reason::Value { old: entry.written(&old).to_owned(), new: line.written(new).to_owned() };
        Conflict {
            entry: entry.line,
            evidence: line.line,
            rule: if *is_explicit { "stated-change" } else { "same-sentence" },
            contested: Some(entry.place_of(&old)),
            score: if *is_explicit { 0.8 } else { 0.7 },
            is_explicit: *is_explicit,
            risk: Risk::Low,
            reason: if has_secret { Reason::Differs } else { values },
            mending,
        }
    }
}

/// The entries of the files that the agent always loads, which say how things are.
pub fn is_a_target(entry: &Sentence) -> bool {
    entry.line.role.is_always_loaded() && !entry.line.is_record && entry.fragment().is_ticked.is_none()
}

pub fn find<'s>(memory: &Memory<'s>, entries: &[Sentence<'s>], notes: &[Sentence<'s>]) -> Vec<Conflict<'s>> {
    let mut tracker = Tracker::of(entries.iter().filter(|entry| is_a_target(entry)));
    let kept = entries.iter().filter(|entry| entry.line.role.is_kept_memory() && !entry.fragment().place.is_derived());
    for line in kept.chain(notes) {
        tracker.read(line, |entry| memory.order(line.line, entry.line) == Order::Later && !are_one_list(entry, line));
    }
    tracker.conflicts().collect()
}

/// Lines of one list name like things. Only their own dates can set them against each other.
fn are_one_list(a: &Sentence, b: &Sentence) -> bool {
    let place = |line: &Sentence| (line.fragment().path.clone(), line.fragment().holder, line.line.separated_entry);
    let are_dated_apart = a.fragment().date.zip(b.fragment().date).is_some_and(|(a, b)| a != b);
    place(a) == place(b) && !are_dated_apart
}

/// Those of some lines of the notes whose value a later note has changed.
pub fn changed_later<'s>(notes: &[Sentence<'s>], lines: impl Iterator<Item = &'s Fragment>) -> HashSet<FragmentId> {
    let wanted: HashSet<FragmentId> = lines.map(|line| line.id).collect();
    let mut tracker = Tracker::of(notes.iter().filter(|note| wanted.contains(&note.fragment().id)));
    for line in notes {
        tracker.read(line, |earlier| line.fragment().date > earlier.fragment().date);
    }
    tracker.conflicts().map(|conflict| conflict.entry.fragment.id).collect()
}
