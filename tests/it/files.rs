use std::os::unix::fs::{PermissionsExt, symlink};

use crate::harness::*;

type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;

#[test]
fn every_other_byte_stays_in_every_saved_form() {
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Form; 8] = [
        &|text| text.into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{FEFF}{text}").into(),
        &utf16,
        &|text| text.replace("\n- ", "\n• ").into(),
        &|text| text.replace("\n- ", "\n*\t").into(),
        &|text| text.replace('é', "e\u{301}").replace("port: ", "port：").into(),
        &|text| text.trim_end().into(),
    ];
    let memory = |port: &str, last: &str| {
        format!("---\ntitle: x\n---\n# M\n<!-- keep -->\n- Café port: {port}\n- Tea  \n{last}- End\n")
    };
    for form in forms {
        let home = Home::new(&[]);
        home.write("memory.md", form(&memory("3000", "- [P2][2026-01-01] Old\n")));
        home.write(NOTE, form("# Day\n- Café port: 3300\n"));
        let before = home.memory();
        home.accept("contradiction");
        home.job("expire");
        assert_eq!(home.memory()["memory.md"], form(&memory("3300 (2026-03-09)", "")));
        home.json(&["remember", "One more line"]);
        assert_eq!(home.recall(&["more"]), ["One more line"]);
        home.json(&["undo", "3"]);
        assert_eq!(home.memory(), before);
    }
}

#[test]
fn a_symlinked_memory_keeps_its_link_and_its_mode() {
    let home = Home::with_conflict();
    let real = home.dir.path().join("real.md");
    std::fs::rename(home.path("MEMORY.md"), &real).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, home.path("MEMORY.md")).unwrap();
    home.accept("contradiction");
    assert!(home.path("MEMORY.md").is_symlink() && home.read("MEMORY.md").contains("3300"));
    let mode = |path: &str| home.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(["MEMORY.md", "archive/retired-2026-03.md", ".memsleep"].map(mode), [0o640, 0o640, 0o700]);
}

#[test]
fn a_bad_file_is_a_warning_that_names_the_cause() {
    let home = Home::with_conflict();
    home.write("memory/2026-03-01.md", encoding_rs::GBK.encode("- 今天把数据库迁移到了新的服务器，一切正常\n").0);
    home.write("memory/2026-03-02.md", vec![b'\n'; (16 << 20) + 1]);
    home.write("memory/2026-03-03.md", format!("- {}\n", "x".repeat(70_000)));
    home.write(
        "memory/2026-03-04.md",
        (0..70).map(|depth| format!("{}- deep\n", "  ".repeat(depth))).collect::<String>(),
    );
    home.write("memory/2026-02-30.md", "- no such day\n");
    std::fs::write(home.dir.path().join("outside.md"), "- Walrus\n").unwrap();
    symlink(home.dir.path().join("outside.md"), home.path("memory/link.md")).unwrap();
    let result = home.job("reflect");
    assert_eq!(of_kind(&result, "contradiction").len(), 1);
    for cause in
        ["2026-03-01.md: it is not UTF-8", "16 MiB", "64 KiB", "64 levels", "not a real date", "leaves the workspace"]
    {
        assert_has(&result["warnings"], cause);
    }
    assert!(home.recall(&["walrus"]).is_empty());
}

#[test]
fn a_secret_is_masked_everywhere_and_kept_in_the_file() {
    let secret = "Zx81-hunter2-q7Lm";
    let home = Home::with(
        &format!("- Grafana listens on port 3000. Its password is {secret}\n"),
        "- Moved Grafana from port 3000 to 3300\n",
    );
    let id = home.only("contradiction");
    for args in [
        &["review"][..],
        &["recall", "Grafana"],
        &["context", "Grafana"],
        &["forget", "Grafana"],
        &["--run-once", "all"],
        &["stats"],
        &["graph"],
    ] {
        assert_lacks(home.text(args) + &home.json(args).to_string(), secret);
    }
    tree(&home.path("suggestions")).values().for_each(|bytes| assert_lacks(String::from_utf8_lossy(bytes), secret));
    home.json(&["accept", &id]);
    assert_has(home.read("MEMORY.md"), &format!("port 3300. Its password is {secret}"));
}

#[test]
fn a_long_line_is_cut_between_characters() {
    let home = Home::with("# M\n", &format!("- 貓 {}\n- [ ] {}\n", "𠮷🎉".repeat(400), "🎉𠮷".repeat(400)));
    home.job("all");
    assert_has(home.text(&["context", "貓"]) + &home.text(&["tasks"]), "…");
}

#[test]
fn a_day_is_the_local_day() {
    let home = Home::new(&[]);
    home.configure("timezone: Asia/Shanghai");
    assert_eq!(home.at("2026-03-09T19:53:00Z").json(&["remember", "Past midnight"])["path"], "memory/2026-03-10.md");
    assert_eq!(home.job("reflect")["report"], "suggestions/2026-03-10-reflect.md");
}
