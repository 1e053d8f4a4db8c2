//! The ignored tests run the real models: `cargo test -- --ignored`. They download them on first use.

use serde_json::Value;

use crate::harness::*;
use crate::mock::{Mock, http};

/// Runs on the local engine with the developer's own environment, which knows the model cache and the network.
fn local(home: &Home, args: &[&str]) -> Value {
    let mut command = home.command(&[&["--json", "--engine", "local", "-c", "/dev/null"], args].concat());
    let result: Value = serde_json::from_str(&succeeded(
        command.env_remove("HF_HUB_OFFLINE").envs(std::env::vars_os()).env("TZ", "UTC").output().unwrap(),
    ))
    .unwrap();
    assert_eq!(result["engine"], "local", "{result}");
    result
}

#[test]
fn a_copy_in_the_hubs_cache_is_found() {
    let home = Home::with_conflict();
    home.configure("engine: local");
    let snapshot = "../hf/hub/models--sentence-transformers--paraphrase-multilingual-MiniLM-L12-v2/snapshots/abc";
    std::fs::create_dir_all(home.path(snapshot)).unwrap();
    for (name, bytes) in [("tokenizer.json", 9_081_518), ("model.safetensors", 470_641_600)] {
        std::fs::File::create(home.path(snapshot).join(name)).unwrap().set_len(bytes).unwrap();
    }
    assert_has(
        succeeded(home.command(&["doctor"]).env("HF_HOME", home.path("../hf")).output().unwrap()),
        "snapshots/abc",
    );
}

#[test]
#[ignore = "needs the real models"]
fn recall_finds_a_meaning_across_languages() {
    let home = Home::with("- 小林對花生過敏\n- The boiler is in the cellar\n", "- Paid the rent\n");
    assert_eq!(
        [local(&home, &["index"]), local(&home, &["index"])].map(|result| text(&result["embedded"])),
        ["3", "0"]
    );
    assert_eq!(each(&local(&home, &["recall", "peanut allergy"])["hits"], "text"), ["小林對花生過敏"]);
}

#[test]
#[ignore = "needs the real models"]
fn forget_takes_what_means_the_same_only_when_asked() {
    let home = Home::with(
        "- Ada cannot eat peanuts, as she is allergic\n- The boiler is in the cellar\n",
        "- Ada 對花生過敏\n",
    );
    let matches = |flags: &[&str]| {
        let args =
            [&["--json", "--engine", "local", "-c", "/dev/null", "forget", "Ada has a peanut allergy"], flags].concat();
        let output = home.command(&args).env_remove("HF_HUB_OFFLINE").envs(std::env::vars_os()).output().unwrap();
        each(&serde_json::from_str::<Value>(&succeeded(output)).unwrap()["matches"], "path")
    };
    let before = home.memory();
    assert_eq!([matches(&[]), matches(&["--similar"])], [vec![], vec!["MEMORY.md", NOTE]]);
    assert_eq!(home.memory(), before);
    matches(&["--similar", "--yes"]);
    assert_eq!(home.read("MEMORY.md"), "- The boiler is in the cellar\n");
}

#[test]
fn forget_by_meaning_is_refused_without_the_embedder() {
    assert_has(Home::with_conflict().fails(1, &["forget", "--similar", "dashboards"]), "leave --similar out");
}

#[test]
fn a_bad_download_falls_back() {
    let (home, mock) = (Home::with_conflict(), Mock::new(vec![http(200, "", "not a model")]));
    home.configure(&format!("engine: local\nmodels:\n  mirror: {}", mock.url));
    let said = succeeded(home.command(&["--json", "index"]).env_remove("HF_HUB_OFFLINE").output().unwrap());
    assert_has(&said, r#""engine":"rules""#);
    assert_has(said, "pinned hash");
}

#[test]
#[cfg(feature = "local-models")]
fn a_download_is_announced_retried_and_resumed() {
    let mock = Mock::new(vec![http(503, "", ""), http(206, "", "rest")]);
    let home = Home::with_conflict();
    home.configure(&format!("engine: local\nmodels:\n  mirror: {}", mock.url));
    let online = |words: &[&str]| home.command(words).env_remove("HF_HUB_OFFLINE").output().unwrap();
    assert_has(succeeded(online(&["init"])), "480 MB");
    assert_has(String::from_utf8_lossy(&online(&["service", "install"]).stderr), "480 MB");
    assert!(mock.requests().is_empty());
    home.write_beside(".cache/memsleep/models/paraphrase-multilingual-MiniLM-L12-v2/tokenizer.json.part", "start");
    let said = String::from_utf8(online(&["index"]).stderr).unwrap();
    assert!(said.find("480 MB").unwrap() < said.find("goes on in 1 s").unwrap(), "{said}");
    assert_eq!(mock.requests().iter().filter(|request| request.contains("range: bytes=5-")).count(), 2);
}

#[test]
#[cfg(feature = "local-models")]
fn a_file_that_the_mirror_lacks_is_asked_for_once() {
    let (home, mock) = (Home::with_conflict(), Mock::new(vec![http(404, "", "")]));
    home.configure(&format!("engine: local\nmodels:\n  mirror: {}", mock.url));
    assert_has(succeeded(home.command(&["--json", "index"]).env_remove("HF_HUB_OFFLINE").output().unwrap()), "404");
    assert_eq!(mock.requests().len(), 1);
}
