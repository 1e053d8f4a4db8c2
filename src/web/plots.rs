//! The two plots, as SVG. They hold no text from notes, and page.css gives them their colours.

use anyhow::Result;
use jiff::Timestamp;
use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;

use super::parts::with_commas;
use crate::base::Clock;
use crate::knowledge::stats::LinesOfDay;

const SIZE: (u32, u32) = (720, 190);
/// page.css tells the data from the axes by this colour.
const DATA: RGBColor = RGBColor(0x4F, 0x5B, 0xD5);
const DAY_SECONDS: i64 = 86_400;

fn plot(label: &str, draw: impl FnOnce(&mut ChartBuilder<SVGBackend>) -> Result<()>) -> Result<Markup> {
    let mut svg = String::new();
    let area: DrawingArea<SVGBackend, Shift> = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    draw(ChartBuilder::on(&area).margin_top(12).margin_right(44).x_label_area_size(30).y_label_area_size(76))?;
    area.present()?;
    drop(area);
    Ok(html! { div.plot role="img" aria-label=(label) { (PreEscaped(svg)) } })
}

/// `sizes` are oldest first. The plot goes on to now.
pub fn size_over_time(label: &str, sizes: &[(Timestamp, usize)], clock: &Clock) -> Result<Markup> {
    let mut steps: Vec<(i64, usize)> = Vec::new();
    for (at, size) in sizes.iter().map(|(at, size)| (at.as_second(), *size)) {
        // A clock may have been set back.
        let at = steps.last().map_or(at, |(last, _)| at.max(*last));
        steps.extend(steps.last().map(|(_, before)| (at, *before)).into_iter().chain([(at, size)]));
    }
    let (Some((start, _)), Some((last, size))) = (steps.first().copied(), steps.last().copied()) else {
        return Ok(html! {});
    };
    let end = clock.now().as_second().max(last + ((last - start) / 30).max(60));
    steps.push((end, size));
    let most = sizes.iter().map(|(_, size)| *size).max().unwrap_or_default();
    let format = if end - start > 3 * DAY_SECONDS { "%Y-%m-%d" } else { "%m-%d %H:%M" };
    let time_of = |second: &i64| {
        clock
            .zone()
            .to_datetime(Timestamp::from_second(start + second).unwrap_or_default())
            .strftime(format)
            .to_string()
    };
    plot(label, |builder| {
        let mut chart = builder.build_cartesian_2d(0..end - start, 0..most + most / 8 + 1)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(1).light_line_style(TRANSPARENT).x_labels(4).y_labels(4);
        mesh.x_label_formatter(&time_of).y_label_formatter(&|size| with_commas(size)).draw()?;
        let points = steps.iter().map(|(at, size)| (at - start, *size));
        chart.draw_series(AreaSeries::new(points, 0, DATA.mix(0.15)).border_style(DATA.stroke_width(2)))?;
        Ok(())
    })
}

pub fn lines_a_day(label: &str, days: &[LinesOfDay]) -> Result<Markup> {
    let most = days.iter().map(|day| day.lines).max().unwrap_or_default();
    let day_of = |at: &SegmentValue<usize>| match at {
        SegmentValue::CenterOf(at) => {
            days.get(*at).map(|day| day.date.strftime("%m-%d").to_string()).unwrap_or_default()
        }
        _ => String::new(),
    };
    plot(label, |builder| {
        let mut chart =
            builder.build_cartesian_2d((0..days.len().saturating_sub(1)).into_segmented(), 0..most + most / 8 + 1)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .x_labels(6)
            .y_labels(4)
            .x_label_formatter(&day_of)
            .draw()?;
        let bars = days.iter().map(|day| day.lines).enumerate();
        chart.draw_series(Histogram::vertical(&chart).style(DATA.filled()).margin(3).data(bars))?;
        Ok(())
    })
}
