//! What all HTTP clients share.

use std::net::IpAddr;

use reqwest::{ClientBuilder, Url};

/// A client for one address. It obeys the proxy variables, but what stays on this machine never goes to a proxy.
pub fn client_for(address: &str) -> ClientBuilder {
    let builder = reqwest::Client::builder();
    if is_on_this_machine(address) { builder.no_proxy() } else { builder }
}

fn is_on_this_machine(address: &str) -> bool {
    let Ok(url) = Url::parse(address) else { return false };
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    match host.parse::<IpAddr>() {
        Ok(number) => number.is_loopback() || number.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_is_known_by_name_and_by_number() {
        for address in ["http://localhost:11434/v1", "http://127.0.0.2/", "http://[::1]:80", "http://0.0.0.0:1"] {
            assert!(is_on_this_machine(address), "{address}");
        }
        assert!(!is_on_this_machine("https://localhost.example.org/v1"));
    }
}
