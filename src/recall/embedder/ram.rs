//! How much memory this process may still take without getting anything killed.

use std::path::Path;

use rustix::process::{Resource, getrlimit};

/// The least of what the machine, the process's cgroups and its own limits leave. `None` where nothing tells.
pub fn available_mib() -> Option<u64> {
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let status = read("/proc/self/status");
    let left = |limit: Resource, used: &str, reserved: u64| {
        Some(getrlimit(limit).current?.saturating_sub(field(&status, used).unwrap_or(0) * 1024 + reserved))
    };
    // The allocator reserves address space for each thread, which a limit on address space counts.
    let arenas = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64 + 1) * (128 << 20);
    let machine = field(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib * 1024);
    let groups = in_cgroups(Path::new("/sys/fs/cgroup"), &read("/proc/self/cgroup"));
    let limits = [machine, groups, left(Resource::As, "VmSize:", arenas), left(Resource::Data, "VmData:", 0)];
    limits.into_iter().flatten().min().map(|bytes| bytes >> 20)
}

fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}

/// Where one version of cgroups keeps its figures on memory.
struct Accounting {
    folder: &'static str,
    limit_file: &'static str,
    usage_file: &'static str,
    stat_prefix: &'static str,
}

const CGROUP_V1: Accounting = Accounting {
    folder: "memory",
    limit_file: "memory.limit_in_bytes",
    usage_file: "memory.usage_in_bytes",
    stat_prefix: "total_",
};
const CGROUP_V2: Accounting =
    Accounting { folder: "", limit_file: "memory.max", usage_file: "memory.current", stat_prefix: "" };

impl Accounting {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let read = |name: &str| std::fs::read_to_string(group.join(name)).unwrap_or_default();
        let stat = |name: &str| field(&read("memory.stat"), &format!("{}{name} ", self.stat_prefix)).unwrap_or(0);
        // Cached files count as used, but the kernel gives them up.
        let used = field(&read(self.usage_file), "")?.saturating_sub(stat("active_file") + stat("inactive_file"));
        Some(field(&read(self.limit_file), "")?.saturating_sub(used))
    }
}

fn in_cgroups(root: &Path, membership: &str) -> Option<u64> {
    let mut rooms = Vec::new();
    for line in membership.lines() {
        let Some((id_and_controllers, group)) = line.split_once(":/") else { continue };
        let accounting = match id_and_controllers.split_once(':') {
            Some((_, "")) => CGROUP_V2,
            Some((_, "memory")) => CGROUP_V1,
            _ => continue,
        };
        let folder = root.join(accounting.folder).join(group);
        let levels = folder.ancestors().take_while(|level| level.starts_with(root));
        rooms.extend(levels.filter_map(|level| accounting.room_in(level)));
    }
    rooms.into_iter().min()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tightest_cgroup_counts_and_its_file_cache_is_free() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("slice/unit")).unwrap();
        for (name, text) in [
            ("slice/memory.max", "1000\n"),
            ("slice/memory.current", "900\n"),
            ("slice/memory.stat", "anon 600\ninactive_file 200\nactive_file 100\n"),
            ("slice/unit/memory.max", "max\n"),
            ("slice/unit/memory.current", "10\n"),
        ] {
            std::fs::write(root.path().join(name), text).unwrap();
        }
        assert_eq!(super::in_cgroups(root.path(), "0::/slice/unit\n"), Some(400));
    }
}
