use crate::harness::*;

#[test]
fn a_bad_set_up_exits_2_with_the_cause_and_the_next_step() {
    let home = Home::new(&[]);
    for (config, expected) in [("shedule: {}", "`schedule`"), ("schedule:\n  dream: soon", "five fields")] {
        home.configure(config);
        assert_has(home.fails(2, &["status"]), expected);
    }
    home.configure("");
    assert_has(home.fails(2, &[]), "real clock");
    assert_has(home.fails(2, &["--dry-run"]), "--run-once");
    std::fs::remove_dir(home.path("")).unwrap();
    assert_has(home.fails(2, &["status"]), "memsleep init");
}

#[test]
fn init_finds_or_makes_a_workspace_and_never_overwrites() {
    for folder in [".openclaw/workspace", ".claude/projects/-x/memory", ".local/share/memsleep/workspace"] {
        let home = Home::new(&[]);
        let (root, config) = (home.dir.path().join(folder), home.dir.path().join(".config/memsleep/config.yaml"));
        std::fs::remove_file(&config).unwrap();
        let exists = !folder.starts_with(".local");
        if exists {
            std::fs::create_dir_all(&root).unwrap();
            std::fs::write(root.join("MEMORY.md"), "- [P2][2020-01-01] Old\n").unwrap();
        }
        let run = |args: &[&str]| succeeded(home.bare().args(args).output().unwrap());
        assert_has(run(&["init"]), if exists { "Old → memory/archive/" } else { "Made a workspace" });
        assert_has(run(&["status"]), folder);
        assert!(!root.join("memory/archive").exists());
        std::fs::write(&config, "# mine\n").unwrap();
        run(&["init"]);
        assert_eq!(std::fs::read_to_string(config).unwrap(), "# mine\n");
    }
}

#[test]
fn a_service_names_its_workspace_and_configuration() {
    let home = Home::new(&[]).on_the_real_clock();
    let installed = home.json(&["service", "install", "--manager", "systemd"]);
    let unit = std::fs::read_to_string(text(&installed["path"])).unwrap();
    let root = home.path("").canonicalize().unwrap();
    assert_has(&unit, &format!("\"--workspace\" \"{}\" \"--config\" {}", root.display(), installed["config"]));
    assert_has(&unit, &format!("Environment=\"PATH={}/bin:", home.dir.path().display()));
    assert_lacks(&unit, "Protect");
    assert_has(&unit, "/.config/memsleep/env\n");
    assert_lacks(home.text(&["service", "print", "--manager", "launchd"]), "/Users/you");
    home.json(&["service", "uninstall", "--manager", "systemd"]);
    assert!(!std::path::Path::new(&text(&installed["path"])).exists());
}

#[test]
fn a_service_gets_the_shells_proxy_but_no_password() {
    let home = Home::new(&[]).on_the_real_clock();
    for manager in ["systemd", "launchd"] {
        let mut command = home.command(&["service", "print", "--manager", manager]);
        command.env("https_proxy", "http://gate.example:3128").env("http_proxy", "http://bo:sesame@gate.example");
        let output = command.env("HF_HOME", "/models").env("HF_TOKEN", "sesame").output().unwrap();
        assert_has(String::from_utf8_lossy(&output.stderr), "http_proxy is not fit");
        let text = succeeded(output);
        assert!(text.contains("http://gate.example:3128") && text.contains("/models") && !text.contains("sesame"));
    }
}

#[test]
fn doctor_gives_remedies_and_writes_nothing() {
    let home =
        Home::new(&[("MEMORY.md", "- [P1] undated\n- The tag [P2][2026-01-01] stands inside\n"), (".stfolder", "")]);
    let (before, said) = (tree(home.dir.path()), home.text(&["doctor"]));
    for expected in ["MEMORY.md:1 has no date", "MEMORY.md:2 is not read", "set `state_dir`"] {
        assert_has(&said, expected);
    }
    assert_lacks(said, "\u{1b}");
    assert_eq!(tree(home.dir.path()), before);
    home.configure(&crate::mock::Mock::new(vec![crate::mock::http(401, "", "")]).config(""));
    home.fails(1, &["doctor"]);
}

#[test]
fn completions_know_the_commands() {
    assert_has(Home::new(&[]).text(&["completions", "bash"]), "rollback");
}

#[test]
fn a_state_folder_serves_one_workspace() {
    let (first, second) = (Home::with_conflict(), Home::with_conflict());
    let config = format!("state_dir: {}", first.dir.path().join("state").display());
    [&first, &second].iter().for_each(|home| home.configure(&config));
    first.accept("contradiction");
    assert!(!first.path(".memsleep").exists());
    assert_has(second.fails(2, &["audit"]), "belongs to the workspace");
}

#[test]
fn keys_that_an_earlier_init_wrote_are_passed_over() {
    let home = Home::with_conflict();
    home.configure("engine: rules\nmodels: {spare_mib: 256}\nentities: {min_days: 3, max_facts: 40}");
    home.only("contradiction");
}
