//! Listens on loopback, and hands each request that the guard lets through to the site.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::{Form, Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use tokio::signal::unix::{SignalKind, signal};

use super::actions::Action;
use super::address::{Address, Params, View};
use super::guard::{self, Guard};
use super::site::{OpenApps, Reply, Site};
use crate::base::refused;
use crate::text::Language;

const ASSETS: [(&str, &str, &str); 3] = [
    ("page.css", "text/css; charset=utf-8", include_str!("assets/page.css")),
    ("page.js", "text/javascript; charset=utf-8", include_str!("assets/page.js")),
    ("moon.svg", "image/svg+xml", include_str!("assets/moon.svg")),
];
const REFUSAL: &str = "Open the whole address that `memsleep ui` printed. It changes with each start.\n";

pub struct Server {
    listener: TcpListener,
    origin: String,
    guard: Arc<Guard>,
    site: Arc<Site>,
}

impl Server {
    pub fn bind(port: u16, open_apps: OpenApps) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let hint = "If `memsleep ui` runs already, use its address. Or give another `--port`; 0 picks a free one.";
            refused(format!("cannot listen on port {port}: {error}"), hint)
        })?;
        listener.set_nonblocking(true)?;
        let origin = format!("http://{}", listener.local_addr()?);
        Ok(Self { listener, origin, guard: Arc::new(Guard::new()?), site: Arc::new(Site::new(open_apps)) })
    }

    pub fn url(&self) -> String {
        format!("{}/{}/", self.origin, self.guard.token)
    }

    pub fn url_for_one_visit(&self) -> Result<String> {
        Ok(format!("{}/{}/", self.origin, self.guard.issue_ticket()?))
    }

    /// Until a signal ends it. An answer that is being written is finished first.
    pub fn run(self) -> Result<()> {
        let to_the_inbox = |Path(token): Path<String>| async move { Redirect::to(&format!("/{token}/inbox")) };
        let mut router = Router::new()
            .route("/{token}", get(to_the_inbox))
            .route("/{token}/", get(to_the_inbox))
            .route("/{token}/{view}", get(show).post(act));
        for (name, kind, text) in ASSETS {
            router = router.route(&format!("/{{token}}/{name}"), get(([(header::CONTENT_TYPE, kind)], text)));
        }
        let router = router.layer(middleware::from_fn_with_state(self.guard, check)).with_state(self.site);
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
            tokio::select! {
                served = axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router) => Ok(served?),
                _ = terminate.recv() => Ok(()),
                _ = interrupt.recv() => Ok(()),
            }
        })
    }
}

async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let given = request.uri().path().split('/').nth(1).unwrap_or_default();
    let is_from_here = guard::is_from_here(request.headers());
    let response = if is_from_here && guard.is_token(given) {
        next.run(request).await
    } else if is_from_here && guard.takes_ticket(given) {
        Redirect::to(&format!("/{}/inbox", guard.token)).into_response()
    } else {
        (StatusCode::FORBIDDEN, REFUSAL).into_response()
    };
    (guard::RESPONSE_HEADERS, response).into_response()
}

type ViewPath = Path<(String, View)>;

async fn show(
    State(site): State<Arc<Site>>,
    Path((_, view)): ViewPath,
    Query(params): Query<Params>,
    headers: header::HeaderMap,
) -> Response {
    in_a_thread(move || site.show(Address { view, params }, language_of(&headers))).await
}

async fn act(
    State(site): State<Arc<Site>>,
    Path((_, view)): ViewPath,
    Query(params): Query<Params>,
    headers: header::HeaderMap,
    Form(action): Form<Action>,
) -> Response {
    in_a_thread(move || site.act(Address { view, params }, language_of(&headers), &action)).await
}

async fn in_a_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Reply::Page(status, html)) => (status, Html(html)).into_response(),
        Ok(Reply::GoTo(address)) => Redirect::to(&address).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

/// The browser's first language, if that is Chinese. English is no sign, as many leave it as it came.
fn language_of(headers: &header::HeaderMap) -> Option<Language> {
    let first = headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?.split([',', ';']).next()?.to_lowercase();
    let is_traditional = ["tw", "hk", "mo", "hant"].iter().any(|mark| first.split('-').any(|part| part == *mark));
    first.starts_with("zh").then_some(if is_traditional { Language::Traditional } else { Language::Simplified })
}
