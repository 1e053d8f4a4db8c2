//! Whichever suggestions are accepted, in whatever order, each fact keeps a copy.

use crate::harness::*;

const FACTS: [&str; 5] = [
    "Lock the bike shed at night",
    "Ada is allergic to peanuts",
    "Ada's son is allergic to peanuts",
    "Flat B has a gas boiler",
    "每週五備份一次帳本",
];
const HEADINGS: [&str; 6] = ["Rules", "Notes", "Shop", "Shop", "Lessons", "Shed (2026-02-01)"];

fn some_memory(random: &mut fastrand::Rng) -> String {
    let mut memory = String::from("# Memory\n");
    for _ in 0..random.usize(2..6) {
        memory += &format!("\n## {}\n", random.choice(HEADINGS).unwrap());
        for _ in 0..random.usize(1..5) {
            let fact = random.choice(FACTS).unwrap();
            let forms =
                [fact.to_owned(), format!("**{fact}**"), format!("{fact}."), format!("[P1][2026-03-01] {fact}")];
            memory += &format!("- {}\n", random.choice(forms).unwrap());
        }
    }
    memory
}

#[test]
fn any_suggestions_in_any_order_leave_a_copy_of_each_fact() {
    let mut accepted = 0;
    for seed in 0..16 {
        let mut random = fastrand::Rng::with_seed(seed);
        let memory = some_memory(&mut random);
        let home = Home::with(&memory, &format!("- Lesson: {}\n", random.choice(FACTS).unwrap()));
        home.configure(&format!("reflect: {{max_lines: {}}}", random.choice([10, 60]).unwrap()));
        home.job("all");
        let mut ids = each(&home.json(&["review"])["suggestions"], "id");
        random.shuffle(&mut ids);
        for id in ids.iter().filter(|_| random.u8(..5) > 0) {
            // One that an earlier answer has overtaken is refused.
            accepted += usize::from(home.command(&["accept", id]).output().unwrap().status.success());
            let live =
                home.memory().into_iter().filter(|(path, _)| path == "MEMORY.md" || path.starts_with("reference/"));
            let live = String::from_utf8(live.flat_map(|(_, bytes)| bytes).collect()).unwrap();
            for fact in FACTS.iter().filter(|fact| memory.contains(**fact)) {
                assert!(live.contains(fact), "seed {seed} lost {fact:?} from:\n{memory}\nwhich is now:\n{live}");
            }
        }
    }
    assert!(accepted >= 16, "{accepted}");
}
