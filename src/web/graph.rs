//! Draws the best connected names and their relations, laid out by forces.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fjadra::{Collide, Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};
use maud::{Markup, html};

use super::address::View;
use super::visit::Visit;
use crate::knowledge::graph::Edge;
use crate::text::opening_words;

/// More names than this cannot be read.
const MOST_NODES: usize = 30;
const LABEL_LETTERS: usize = 20;
/// Room for the labels at the rim.
const RIM: [f64; 2] = [80.0, 36.0];
const LEAST_WIDTH: f64 = 720.0;

/// `names_relations` writes each relation on its line, for a graph of few.
pub fn drawing(visit: &Visit, edges: &[Edge], names_relations: bool) -> Markup {
    let nodes = best_connected(edges);
    let index_of = |name: &str| nodes.iter().position(|(known, _)| *known == name);
    let linked = |edge: &'_ Edge| Some((index_of(edge.ends()[0])?, index_of(edge.ends()[1])?));
    let mut links: BTreeMap<(usize, usize), &Edge> = BTreeMap::new();
    for (edge, (from, to)) in edges.iter().filter_map(|edge| Some((edge, linked(edge)?))) {
        links.entry((from.min(to), from.max(to))).or_insert(edge);
    }
    let points = laid_out(nodes.len(), links.keys().copied(), if names_relations { 150.0 } else { 80.0 });
    html! {
        div.graph {
            svg viewBox=(view_box(&points)) role="group" aria-label=(visit.say("graph")) {
                @for ((from, to), edge) in &links {
                    @let ([x1, y1], [x2, y2]) = (points[*from], points[*to]);
                    line x1=(x1) y1=(y1) x2=(x2) y2=(y2) {
                        title { (edge.relation.subject) " " (edge.relation.relation) " " (edge.relation.object) }
                    }
                    @if names_relations {
                        text.relation x=((x1 + x2) / 2.0) y=((y1 + y2) / 2.0) { (opening_words(&edge.relation.relation, LABEL_LETTERS)) }
                    }
                }
                @for ((name, degree), [x, y]) in nodes.iter().zip(&points) {
                    @let radius = 4 + degree.min(&8);
                    a href=(visit.link(View::Entity).with(|params| params.q = Some((*name).to_owned()))) {
                        title { (name) }
                        circle cx=(x) cy=(y) r=(radius) {}
                        text x=(x) y=(y + radius as f64 + 14.0) { (opening_words(name, LABEL_LETTERS)) }
                    }
                }
            }
        }
    }
}

/// Each name with the number of its edges. The ends of an edge are taken together, so that no name stands alone.
fn best_connected(edges: &[Edge]) -> Vec<(&str, usize)> {
    let mut degrees: BTreeMap<&str, usize> = BTreeMap::new();
    edges.iter().flat_map(Edge::ends).for_each(|name| *degrees.entry(name).or_default() += 1);
    let mut pairs: Vec<[(&str, usize); 2]> =
        edges.iter().map(|edge| edge.ends().map(|name| (name, degrees[name]))).collect();
    pairs.sort_by_key(|[(_, a), (_, b)]| Reverse((*a.min(b), *a.max(b))));
    let mut nodes: Vec<(&str, usize)> = Vec::new();
    for pair in pairs {
        let new: Vec<(&str, usize)> = pair.into_iter().filter(|node| !nodes.contains(node)).collect();
        if nodes.len() + new.len() <= MOST_NODES {
            nodes.extend(new);
        }
    }
    nodes
}

/// It is stretched sideways, as labels are wide.
fn laid_out(nodes: usize, links: impl Iterator<Item = (usize, usize)>, distance: f64) -> Vec<[f64; 2]> {
    let mut simulation = SimulationBuilder::new()
        .build((0..nodes).map(|_| Node::default()))
        .add_force("link", Link::new(links).distance(distance))
        .add_force("charge", ManyBody::new().strength(-260.0))
        .add_force("collide", Collide::new().radius(|_| 38.0))
        .add_force("x", PositionX::new().strength(0.13))
        .add_force("y", PositionY::new().strength(0.13));
    simulation.step();
    simulation.positions().map(|[x, y]| [(x * 1.45).round(), (y * 0.85).round()]).collect()
}

fn view_box(points: &[[f64; 2]]) -> String {
    let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
        let values = points.iter().map(|point| point[axis]);
        (values.clone().fold(0.0, f64::min) - RIM[axis], values.fold(0.0, f64::max) + RIM[axis])
    });
    let width = (right - left).max(LEAST_WIDTH);
    format!("{} {top} {width} {}", (left + right - width) / 2.0, bottom - top)
}
