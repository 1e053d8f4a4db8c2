# memsleep's configuration, with every key at its default. Keep only what you change.
# It is read from `-c FILE`, else from $XDG_CONFIG_HOME/memsleep/config.yaml, and never from the workspace.
# A relative path starts at this file's folder. An empty key takes its default.

workspace:    # The folder with MEMORY.md. Else the current folder if it looks like one, else an agent's own.
workspaces: []  # More such folders, which the same daemon looks after. `memsleep init --all` fills this in.
layout: auto  # openclaw, claude-code, hermes, nanobot, repository or plain. It counts for all workspaces. What auto finds in one is kept.
state_dir:    # The history and the index. Default: .memsleep in the workspace. With several workspaces, the others get folders inside it.
follow_links: []  # Symlinks that may lead outside the workspace, such as reference. MEMORY.md and memory always may.
roles: {}     # Patterns and the role of their files, such as {"notes/**": record}. `memsleep doctor --json` lists each role.
trust: []     # Globs of the files whose quoted and pasted text you vouch for.
timezone:     # An IANA name such as Asia/Taipei, for schedules and dates. Default: the system's.
language:     # Of the reports: en, zh-Hant or zh-Hans. Default: that of the notes.
engine:       # rules, local, llm or agent. Default: llm once a way to a model is set below, else local.

schedule:     # Cron lines of five fields, or six with seconds first, or "off".
  reflect: "0 21 * * *"
  dream: "0 3 * * 0"
  expire: "0 4 1 * *"
  tidy: "0 5 * * 0"
  drift: "0 6 * * 0"  # Only in a repository, and for Claude Code's memory of one.
  digest: "0 8 * * *"  # When the news goes to OpenClaw's chat, or to digest.command.
  retry_minutes: [5, 30, 120]  # The waits before each new try of a failed job.

watch:
  debounce_ms: 500  # How long files must be quiet before the daemon looks at them.
  poll_seconds: 0   # Also look this often. Set it for NFS and WSL mounts, which report no changes.

models:       # The embedder of the local engine, 480 MB. recall uses it.
  download: true  # Fetch it from Hugging Face on first use.
  dir:            # Where it is kept. Default: $XDG_CACHE_HOME/memsleep/models.
  mirror:         # Another address for Hugging Face. Default: $HF_ENDPOINT.

llm:          # A strong model, by via, command or base_url. Notes go to it with their secrets masked.
  via:            # openclaw, claude or codex: that program answers, on its own login and allowance.
  command: []     # A program and its arguments: the question on stdin, the reply on stdout. With via, how to start that program.
  base_url:       # An OpenAI-compatible endpoint, such as http://localhost:11434/v1. Default: OpenAI's.
  model:          # The model's name at the endpoint, or for the program of via.
  api_key_env:    # The name of the variable that holds the endpoint's key. Default: OPENAI_API_KEY for OpenAI, else no key.
  timeout_seconds: 300  # For one call.
  max_calls: 20         # For one run, with all its retries. With engine agent, the most questions that wait.
  batch_tokens: 22000   # How much of the notes and memory one question holds.
  prompts_dir:    # A folder whose files, such as reflect.md, replace the built-in prompts of the same names.

reflect:
  first_days: 7     # The first run reads this many days that have notes.
  confirm_days: 2   # A contradiction is ready once it is seen on this many days,
  explicit_days: 3  # or once a stated change has stood for this many.
  stale_days: 90    # How far back notes are read for facts that `remember --entity` labelled.
  max_lines: 200    # MEMORY.md's budget in lines, which is a limit only for Claude Code or if you change it,
  max_chars: 20000  # and in characters. While this is 20000, the agent's own limit counts.
  max_user_chars:   # USER.md's budget in characters. Default: the agent's own limit.

dream:
  fragments: 8  # How many lines are drawn.
  insights: 3   # The most links that one dream suggests.

expire:
  p1_days: 90      # How long a P1 entry stays. P0 stays for ever.
  p2_days: 30      # How long a P2 entry stays.
  note_days: 30    # How long a daily note stays.
  grace_days: 7    # How long a note stays that has just appeared under an old date.
  max_entries: 10  # A run asks first if it would take more entries than this,
  max_percent: 25  # and more than this share of MEMORY.md.

review:
  autopilot: false  # Apply low-risk findings without asking, once a second look on a later night has confirmed them.
  ticks: true     # Act on ticked boxes in the reports. The agent can write there too.
  max_items: 5    # How many new suggestions a report shows in a day. The rest wait their turn.
  open_days: 30   # A low-risk suggestion lapses this many days after a report showed it.
  learn_after: 3  # This many like rejections propose a mute rule, and this many like corrections of tasks add a rule.

alert:
  command: []          # A program and its arguments. It gets each high-risk suggestion once, as JSON on stdin.
  timeout_seconds: 30  # After this it is stopped, and tried again later.

digest:
  command: []          # A program and its arguments. It gets the digest as plain text on stdin, when there is news.
  timeout_seconds: 30  # After this it is stopped, and tried again later.

context:
  memories: 8      # How many memories `context` prints, each with the lines beside it,
  max_chars: 2000  # and in at most how many characters.

mcp:
  allow_changes: false  # Also serve accept, reject, forget, undo, rollback and restore.

entities:
  max_facts: 40  # A page with more facts is offered a trim.

tasks:
  high: 10    # The size of the high tier,
  medium: 10  # and of the medium one.
