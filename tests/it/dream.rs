use serde_json::json;

use crate::harness::*;

#[test]
fn a_dream_draws_eight_and_a_seed_repeats_it() {
    let home = Home::copy_of("examples/workspace");
    home.job("expire");
    let draw = |seed: &str| home.json(&["--run-once", "dream", "--seed", seed])["fragments"].clone();
    assert_eq!(each(&draw("1"), "text").len(), 8);
    assert_eq!(draw("1"), draw("1"));
    assert_ne!(draw("1"), draw("2"));
    assert!(["1", "2", "3"].iter().any(|seed| draw(seed).to_string().contains("memory/archive/")));
}

#[test]
fn lines_that_say_something_are_drawn_before_logs_and_sent_with_their_context() {
    let logs: String = (0..80).map(|at| format!("- Heartbeat number {at} was fine as usual\n")).collect();
    let note = format!("{logs}## Tunnel\n- The upload failed over the tunnel again\n- Smaller packets helped\n");
    let home = Home::with("## Lessons\n- Quote every path that a script is given\n", &note);
    home.configure("engine: agent\ndream: {fragments: 2}");
    let drawn = each(&home.job("dream")["fragments"], "text");
    assert_eq!(drawn, ["The upload failed over the tunnel again", "Quote every path that a script is given"]);
    assert_has(
        home.text(&["questions"]),
        "2026-03-09 › Tunnel: The upload failed over the tunnel again Around it: Smaller",
    );
}

#[test]
fn without_a_model_a_dream_guesses_no_insight() {
    let earlier = ("memory/2026-02-20.md", "- The photo backup timed out overnight\n");
    let dreamt = Home::new(&[earlier, (NOTE, "- Another timeout stopped the photo backup at dawn\n")]).job("dream");
    assert_eq!((each(&dreamt["fragments"], "line").len(), &dreamt["suggestions"]), (2, &json!([])));
}

#[test]
fn an_insight_may_rest_on_the_background_and_is_not_offered_twice() {
    let home = Home::with(
        "- The container host is anvil\n",
        "- The upload failed over the tunnel\n- The mail sync crashed at dawn\n",
    );
    home.configure("engine: agent\ndream: {fragments: 2}");
    home.job("dream");
    assert_has(home.text(&["questions"]), "\"b1\": \"The container host is anvil\"");
    let action = "Try the upload from the container host.";
    let insight = |ids| json!({"fragments": ids, "text": "The two share a network.", "action": action});
    let answered =
        home.answer(&home.questions()[0], json!({"insights": [insight(["f1", "b1"]), insight(["b1", "b9"])]}));
    assert_eq!((each(&answered["suggestions"], "id").len(), &answered["usage"]["dropped"]), (1, &json!(1)));
    home.job("dream");
    assert_has(home.text(&["questions"]), action);
}
