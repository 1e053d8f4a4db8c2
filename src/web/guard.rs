//! Who is served: a request with the token, under a name of loopback, from the page itself.
//!
//! The token is the first part of the path. A cookie would also go to every other server on this host.

use std::sync::Mutex;

use anyhow::Result;
use axum::http::header::{self, HeaderMap, HeaderName};
use axum::http::uri::Authority;
use subtle::ConstantTimeEq;

use crate::text::hex;

/// Any port is right, as an SSH tunnel may have another.
const OWN_HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub const RESPONSE_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    pub token: String,
    /// Leads to the token once. It is for a browser's command line, which other users of the machine can read.
    ticket: Mutex<Option<String>>,
}

fn random_text() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(hex(&bytes))
}

fn is_same(known: &str, given: &str) -> bool {
    known.as_bytes().ct_eq(given.as_bytes()).into()
}

impl Guard {
    pub fn new() -> Result<Self> {
        Ok(Self { token: random_text()?, ticket: Mutex::new(None) })
    }

    pub fn is_token(&self, given: &str) -> bool {
        is_same(&self.token, given)
    }

    pub fn issue_ticket(&self) -> Result<String> {
        let ticket = random_text()?;
        self.ticket.lock().iter_mut().for_each(|kept| **kept = Some(ticket.clone()));
        Ok(ticket)
    }

    pub fn takes_ticket(&self, given: &str) -> bool {
        self.ticket.lock().is_ok_and(|mut kept| kept.take_if(|ticket| is_same(ticket, given)).is_some())
    }
}

/// Another host's name means that its owner has pointed it at loopback.
pub fn is_from_here(headers: &HeaderMap) -> bool {
    let value_of = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = value_of("host").unwrap_or_default();
    host.parse::<Authority>().is_ok_and(|named| OWN_HOSTS.contains(&named.host()))
        && value_of("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && value_of("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site))
}
