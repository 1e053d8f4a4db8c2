//! The command line. Help and completions come from these definitions.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::agents::Agent;
use crate::api::undo::Undoing;
use crate::config::{Engine, Job};
use crate::review::SuggestionKind;
use crate::store::Tier;
use crate::workspace::layout::EntityType;
use crate::workspace::tags::Priority;

const EXAMPLES: &str = "Examples:
  memsleep init                       Find your agent's memory, and write a first report
  memsleep connect openclaw           Give the agent recall and tools, and borrow its model
  memsleep --run-once tidy            Make MEMORY.md fit what the agent loads
  memsleep --run-once reflect         Look for contradictions now
  memsleep digest                     Say what has changed, and what needs you
  memsleep review                     Answer the suggestions
  memsleep undo                       Take the last change back
  memsleep recall \"backup schedule\"   Search memory and the archive
  memsleep service install --start    Run the daemon at every login

Exit codes: 0 done, 1 failed or refused, 2 bad usage or configuration.";

/// A sleep cycle for an AI agent's Markdown memory. With no command, it runs the daemon.
#[derive(Parser)]
#[command(name = "memsleep", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunOnce,
    #[command(flatten, next_help_heading = "Options for every command")]
    pub global: Global,
}

#[derive(Args, Clone)]
pub struct Global {
    /// The folder that holds MEMORY.md and memory/, or the top of a repository
    #[arg(short, long, global = true, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Work on this agent's own memory; for Claude Code and Codex, that of the current project
    #[arg(long, global = true)]
    pub agent: Option<Agent>,
    /// A hook that only reads.
    #[arg(skip)]
    pub only_reads: bool,
    /// The command is about code, so the repository that it is run in comes before any configured workspace.
    #[arg(skip)]
    pub is_about_code: bool,
    /// The folder that a hook's JSON gives as the current one.
    #[arg(skip)]
    pub hook_folder: Option<PathBuf>,
    /// The configuration [default: $XDG_CONFIG_HOME/memsleep/config.yaml]
    #[arg(short, long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// What judges and searches
    #[arg(long, global = true)]
    pub engine: Option<Engine>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Set the clock for this command. A future time is for reads and dry runs only
    #[arg(long, global = true, value_name = "RFC3339")]
    pub now: Option<jiff::Timestamp>,
}

impl Global {
    pub fn names_a_workspace(&self) -> bool {
        self.workspace.is_some() || self.agent.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Jobs {
    Reflect,
    Dream,
    Expire,
    Tidy,
    Drift,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CheckFormat {
    Text,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub struct RunOnce {
    /// Run a job now
    #[arg(long, value_name = "JOB")]
    pub run_once: Option<Jobs>,
    /// Show what the job would do, and write nothing
    #[arg(long, requires = "run_once")]
    pub dry_run: bool,
    /// Reflect on all notes from this day on, even those already judged
    #[arg(long, requires = "run_once", value_name = "DATE")]
    pub since: Option<jiff::civil::Date>,
    /// Make dream's draw repeatable
    #[arg(long, requires = "run_once", value_name = "N")]
    pub seed: Option<u64>,
    /// For launchd: the file that the daemon's standard error goes to
    #[arg(long, hide = true, value_name = "FILE", conflicts_with = "run_once")]
    pub launchd_log: Option<PathBuf>,
}

/// The suggestions to answer.
#[derive(Args)]
pub struct Which {
    #[arg(required_unless_present = "all", conflicts_with_all = ["all", "kind", "job", "yes"], value_name = "ID")]
    pub ids: Vec<String>,
    /// Every open suggestion that needs no answer of its own, after a preview
    #[arg(long)]
    pub all: bool,
    /// With --all, only those of this kind
    #[arg(long, requires = "all")]
    pub kind: Option<SuggestionKind>,
    /// With --all, only those of this job
    #[arg(long, requires = "all")]
    pub job: Option<Job>,
    /// With --all, go ahead without asking
    #[arg(long, requires = "all")]
    pub yes: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the open suggestions; on a terminal, answer each with one key
    Review {
        /// Only suggestions of this kind
        #[arg(long)]
        kind: Option<SuggestionKind>,
        /// Only this many, the most valuable first
        #[arg(long, value_name = "N")]
        limit: Option<NonZeroUsize>,
        /// Those of every workspace
        #[arg(long)]
        all: bool,
    },
    /// Say what is new in all workspaces: what changed, what needs you, and what keeps failing
    Digest {
        /// Do not count it as told
        #[arg(long)]
        dry_run: bool,
        /// For the plugin: only if it is due, and it counts as told once `sent` comes on standard input
        #[arg(long, hide = true)]
        deliver: bool,
    },
    /// For the plugins: carry out the owner's chat command from standard input
    #[command(hide = true)]
    Chat,
    /// For OpenClaw's plugin: print the first message to the owner, and set up once that is sent
    #[command(hide = true)]
    Welcome,
    /// For OpenClaw's plugin: run the daemon on all of its agents, for as long as the gateway lives
    #[command(hide = true)]
    PluginDaemon,
    /// For Claude Code's plugin: act on the hook's JSON from standard input
    #[command(hide = true)]
    Hook,
    /// Make the edit that a suggestion shows
    #[command(after_help = "Example: memsleep accept 3fa9c1 --text \"Alerts go to Telegram, except at night\"")]
    Accept {
        #[command(flatten)]
        which: Which,
        /// Your own words for the entry
        #[arg(long, allow_hyphen_values = true, conflicts_with = "all")]
        text: Option<String>,
    },
    /// Turn a suggestion down for good
    Reject {
        #[command(flatten)]
        which: Which,
    },
    /// Print the questions that wait for your agent, with `engine: agent`
    Questions {
        /// Only this one
        id: Option<String>,
        /// Only this many, the oldest first
        #[arg(long, value_name = "N")]
        limit: Option<NonZeroUsize>,
        /// Only this page, for a reader that would cut a long text
        #[arg(long, value_name = "N")]
        page: Option<NonZeroUsize>,
    },
    /// Take the reply to a question from standard input; only the autopilot makes edits of it
    #[command(after_help = "Example: memsleep answer 3fa9c1d2 < reply.json")]
    Answer {
        id: String,
        /// Standard input says why the model gave none, which the digest passes on
        #[arg(long)]
        failed: bool,
    },
    /// Have the model read older notes and the archive, for the pages and the tasks; it can be stopped and run again
    #[command(after_help = "Example: memsleep read --since 2026-01-01 --tokens 300000")]
    Read(ReadArgs),
    /// List the last operations, newest first
    Audit {
        #[arg(default_value_t = 20, value_name = "N")]
        count: u32,
    },
    /// Check the audit chain and the stored texts
    Verify,
    /// Take back memsleep's last changes, and keep later outside edits
    Undo {
        /// How many, or the id of one operation or accepted suggestion
        #[arg(default_value = "1", value_name = "N|ID")]
        what: Undoing,
    },
    /// Return the memory files to an earlier time, whoever changed them
    #[command(
        after_help = "Examples:\n  memsleep rollback \"2 hours ago\"\n  memsleep rollback 2026-03-09T21:00 --path MEMORY.md --yes"
    )]
    Rollback {
        /// `1h`, `2 hours ago`, a timestamp or an operation's id
        #[arg(required = true)]
        when: Vec<String>,
        /// Only the files under this path
        #[arg(long)]
        path: Option<String>,
        /// Do not ask
        #[arg(short, long)]
        yes: bool,
    },
    /// Destroy a secret in memory, the archive, reports and the history; it is read from standard input
    Purge {
        /// Do not ask. It cannot be undone
        #[arg(short, long)]
        yes: bool,
    },
    /// Bring back an archived note or entry
    #[command(after_help = "Example: memsleep restore memory/archive/MEMORY-2026-03.md:5")]
    Restore {
        #[arg(value_name = "PATH[:LINE]")]
        target: String,
    },
    /// Add a line to today's note, or where the agent keeps new memories
    #[command(after_help = "Example: memsleep remember \"Mira prefers calls to email\" --entity Mira --priority P0")]
    Remember(Remember),
    /// Search memory and the archive
    #[command(
        after_help = "Examples:\n  memsleep recall \"dentist in May 2026\"\n  memsleep recall \"proxy port\" --as-of \"3 days ago\""
    )]
    Recall(Recall),
    /// Print the memories that bear on a message, for a prompt hook
    Context {
        /// Without it, standard input: plain text, or a hook's JSON with a `prompt`
        #[arg(allow_hyphen_values = true)]
        message: Option<String>,
    },
    /// Save the lasting corrections, preferences and decisions in a turn of the user's, for a hook
    Capture {
        /// Without it, standard input: plain text, or a hook's JSON with a `prompt` or a `transcript_path`
        #[arg(allow_hyphen_values = true)]
        message: Option<String>,
        /// Show what would be saved, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Retire every line that has all the words of a query
    Forget {
        #[arg(allow_hyphen_values = true)]
        query: String,
        /// Also the lines that mean much the same in other words; needs the embedder
        #[arg(long)]
        similar: bool,
        /// Do not ask
        #[arg(short, long)]
        yes: bool,
    },
    /// Bring the search index up to date, embeddings included
    Index,
    /// Serve the MCP tools on standard input and output
    Mcp {
        /// For the plugin: only print the tools, as JSON
        #[arg(long, hide = true)]
        list: bool,
    },
    /// Give an agent recall, the tools and the digest, and borrow its model for the nights
    #[command(after_help = "Example: memsleep connect openclaw --autopilot")]
    Connect(Connect),
    /// List people, clients, projects and machines, or write or show the page of one
    #[command(subcommand)]
    Entity(EntityCommand),
    /// List the tags, the hottest first
    Tags,
    /// List what a name is related to
    Edges { name: String },
    /// Draw all relations as Mermaid
    Graph {
        #[arg(long, default_value = "mermaid", value_parser = ["mermaid", "json"])]
        format: String,
    },
    /// Show the trend, the themes and what expires next
    Stats,
    /// List the open tasks by tier, or correct one
    Tasks {
        #[command(subcommand)]
        correction: Option<TaskCommand>,
    },
    /// Find or make a workspace, and write a configuration and a first report
    Init {
        dir: Option<PathBuf>,
        /// Look after every workspace that is found
        #[arg(long)]
        all: bool,
    },
    /// Show the daemon, and each job's last and next run
    Status {
        /// Those of every workspace
        #[arg(long)]
        all: bool,
    },
    /// List the faults in the files that the agent loads, and what git shows to be out of date; exit 1 if there are any
    Check {
        #[arg(long, default_value = "text")]
        format: CheckFormat,
    },
    /// Show memory, its history and what needs you in the browser
    Ui {
        /// The port on 127.0.0.1; 0 picks a free one
        #[arg(long, default_value_t = 7377)]
        port: u16,
        /// Only print the address
        #[arg(long)]
        no_open: bool,
        /// Show a copy of invented notes, to try it out
        #[arg(long)]
        example: bool,
    },
    /// Check the set-up, with a remedy for each fault
    Doctor,
    /// Run the daemon as a systemd user unit or a launchd agent
    Service {
        action: ServiceAction,
        /// Default: launchd on macOS, else systemd
        #[arg(long)]
        manager: Option<Manager>,
        /// With install, also start it now
        #[arg(long)]
        start: bool,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    DaemonStep,
}

#[derive(Args)]
pub struct Connect {
    #[arg(id = "to", value_name = "AGENT")]
    pub agent: Agent,
    /// Also save your own corrections, preferences and decisions after each turn
    #[arg(long, conflicts_with = "remove")]
    pub capture: bool,
    /// Do not borrow the agent's model, so that no note is sent to it
    #[arg(long, conflicts_with = "remove")]
    pub no_model: bool,
    /// Apply low-risk findings without asking, once a second look has confirmed them
    #[arg(long, conflicts_with = "remove")]
    pub autopilot: bool,
    /// Change nothing without your answer
    #[arg(long, conflicts_with_all = ["remove", "autopilot"])]
    pub no_autopilot: bool,
    /// List the files that would change, and change none
    #[arg(long)]
    pub dry_run: bool,
    /// Take all of it out again
    #[arg(long)]
    pub remove: bool,
}

#[derive(Args)]
pub struct Remember {
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// A tag; repeat it for more
    #[arg(long, value_delimiter = ',')]
    pub tag: Vec<String>,
    /// Who or what it is about
    #[arg(long)]
    pub entity: Option<String>,
    /// P0 stays for ever, P1 for 90 days, P2 for 30
    #[arg(long, ignore_case = true)]
    pub priority: Option<Priority>,
    /// A scope, such as a project
    #[arg(long)]
    pub scope: Option<String>,
    /// Skip trivia and repeats
    #[arg(long)]
    pub auto: bool,
}

#[derive(Args)]
pub struct Recall {
    #[arg(allow_hyphen_values = true, required_unless_present_any = ["batch", "tag", "scope"], conflicts_with = "batch")]
    pub query: Option<String>,
    /// How many hits
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub limit: usize,
    /// Only lines with this tag
    #[arg(long, value_delimiter = ',')]
    pub tag: Vec<String>,
    /// Only lines in this scope
    #[arg(long)]
    pub scope: Option<String>,
    /// Search memory as it was then
    #[arg(long, value_name = "WHEN")]
    pub as_of: Option<String>,
    /// Answer each line of standard input with one line of JSON
    #[arg(long)]
    pub batch: bool,
}

#[derive(Args, Clone, Copy)]
pub struct ReadArgs {
    /// The most to spend, with the replies; the latest unread days that fit are read
    #[arg(long, default_value_t = 100_000, value_name = "N")]
    pub tokens: usize,
    /// No notes before this day
    #[arg(long, value_name = "DATE")]
    pub since: Option<jiff::civil::Date>,
    /// Only say what there is to read, and what it would take
    #[arg(long)]
    pub dry_run: bool,
    /// End a reading that waits for the agent
    #[arg(long, conflicts_with_all = ["tokens", "since", "dry_run"])]
    pub stop: bool,
}

#[derive(Subcommand)]
pub enum EntityCommand {
    /// List the pages
    List,
    /// Make a page, or add to one
    #[command(
        after_help = "Example: memsleep entity add \"Mira Chen\" --type person --alias Mira --facts role=designer city=Lisbon"
    )]
    Add {
        name: String,
        /// Which folder a new page goes into
        #[arg(long = "type", alias = "kind", default_value = "concept")]
        kind: EntityType,
        /// Another name for it
        #[arg(long)]
        alias: Vec<String>,
        /// A key that the page has already gets the new value
        #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
        facts: Vec<String>,
    },
    /// Show the facts, recent mentions and open tasks of a name or alias
    Get { name: String },
}

#[derive(Subcommand)]
pub enum TaskCommand {
    /// Keep a task in a tier
    Pin { id: String, tier: Tier },
    /// Leave a task out
    Ignore { id: String },
    /// Bring back a task that was ignored, closed or set aside
    Unignore { id: String },
    /// Close a task without touching its note
    Done { id: String },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ServiceAction {
    Install,
    Uninstall,
    Print,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Manager {
    Systemd,
    Launchd,
}
