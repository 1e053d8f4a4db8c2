use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::*;

/// Shakes hands, sends each request in turn, and returns their results.
fn talk(home: &Home, requests: &[(&str, Value)]) -> Vec<Value> {
    let mut server = home.command(&["mcp"]).stdin(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let hello = (
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}),
    );
    let ask = |(id, (method, params)): (usize, &(&str, Value))| {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).unwrap();
        let reply: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        if id == 0 {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
        }
        reply["result"].clone()
    };
    let results = [&hello].into_iter().chain(requests).enumerate().map(ask).collect();
    drop(input);
    assert!(server.wait().unwrap().success());
    results
}

fn call(name: &str, arguments: Value) -> (&'static str, Value) {
    ("tools/call", json!({"name": name, "arguments": arguments}))
}

#[test]
fn bad_arguments_are_a_tool_error_and_the_server_goes_on() {
    let home = Home::with_conflict();
    let results = talk(
        &home,
        &[
            ("tools/list", json!({})),
            call("recall", json!({"query": 7})),
            call("recall", json!({"qurey": "x"})),
            call("undo", json!({})),
            call("remember", json!({"text": "The kettle is new", "tags": ["home"]})),
            call("recall", json!({"query": "kettle"})),
        ],
    );
    assert_eq!(results[0]["serverInfo"]["name"], "memsleep");
    assert_eq!(
        each(&results[1]["tools"], "name"),
        ["answer", "audit", "context", "entity", "questions", "recall", "remember", "review", "status", "tasks"]
    );
    assert_eq!(each(&results[2..].into(), "isError"), ["true", "true", "true", "false", "false"]);
    assert_eq!(each(&results[6]["structuredContent"]["hits"], "text"), ["The kettle is new"]);
    assert_eq!(home.json(&["audit", "1"])["operations"][0]["channel"], "mcp");
}

#[test]
fn the_agent_answers_its_questions_with_no_right_to_change_memory() {
    let home = Home::with_conflict();
    home.configure("engine: agent");
    home.job("all");
    let ids = home.questions();
    let found = json!({"contradictions": [{"memory": "m1", "notes": ["n1"], "reason": "The port changed."}]});
    let results = talk(
        &home,
        &[
            call("questions", json!({"limit": 1})),
            call("answer", json!({"id": ids[0], "reply": "no"})),
            call("answer", json!({"id": ids[0], "reply": found.to_string()})),
            call("answer", json!({"id": ids[1], "reply": {"insights": []}})),
        ],
    );
    assert_eq!(each(&results[1..].into(), "isError"), ["false", "true", "false", "false"]);
    assert_eq!(each(&results[1]["structuredContent"]["questions"], "id"), ids[..1]);
    assert_eq!(each(&results[3]["structuredContent"]["suggestions"], "reason"), ["The port changed."]);
    assert!(home.questions().is_empty());
}

#[test]
fn changes_are_served_once_the_configuration_allows() {
    let home = Home::with_conflict();
    home.configure("mcp:\n  allow_changes: true");
    talk(&home, &[call("accept", json!({"id": home.only("contradiction")}))]);
    assert_has(home.read("MEMORY.md"), "3300");
}

/// Agents are written against these names and arguments, so a change here may only add to them.
#[test]
fn what_a_client_is_offered() {
    let home = Home::with_conflict();
    home.configure("mcp:\n  allow_changes: true");
    let results = talk(&home, &[("tools/list", json!({}))]);
    let tools: Vec<String> = results[1]["tools"].as_array().unwrap().iter().map(Value::to_string).collect();
    insta::assert_snapshot!(tools.join("\n"));
}

#[test]
fn an_error_about_an_argument_repeats_no_secret() {
    let misplaced = json!({"text": "Rotated it", "tags": "the wiki password is Zx81-hunter2"});
    let results = talk(&Home::with_conflict(), &[call("remember", misplaced)]);
    assert_eq!(results[1]["isError"], true);
    assert_lacks(&results[1], "hunter2");
}

#[test]
fn an_error_about_a_name_repeats_no_secret() {
    let results = talk(&Home::with_conflict(), &[call("the wiki password is Zx81-hunter2", json!({}))]);
    assert_eq!(results[1]["isError"], true);
    assert_lacks(&results[1], "hunter2");
}

#[test]
fn a_result_is_cut_to_what_a_client_holds_and_says_so() {
    let tasks: String = (0..400).map(|at| format!("- [ ] Order part p{at}x\n")).collect();
    let results = talk(&Home::with("# M\n", &tasks), &[call("tasks", json!({}))]);
    let result = &results.last().unwrap()["structuredContent"];
    assert!(result.to_string().len() < 61_000 && result["tasks"].as_array().unwrap().len() >= 20);
    assert_has(&result["warnings"], "cut short");
}

#[test]
fn an_answer_is_refused_until_every_page_has_been_fetched() {
    let home = Home::with(&(0..500).map(|at| format!("- Fact {at}\n")).collect::<String>(), "- A note\n");
    home.configure("engine: agent");
    home.job("reflect");
    let id = &home.questions()[0];
    let answer = || call("answer", json!({"id": id, "reply": "{}"}));
    let last = home.json(&["questions", "--page", "1"])["questions"][0]["pages"].as_u64().unwrap();
    let mut requests = vec![call("questions", json!({})), answer()];
    requests.extend((2..=last).map(|page| call("questions", json!({"id": id, "page": page}))).chain([answer()]));
    let results = talk(&home, &requests);
    assert_has(&results[2], "page 2 of question");
    assert_eq!(results.last().unwrap()["structuredContent"]["waiting"], 0);
}
