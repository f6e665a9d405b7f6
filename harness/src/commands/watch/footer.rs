//! The line of verdicts and the keys, below a watch's report.

use gavel_judge::report::human;
use gavel_os::ui::{self, DIM, paint};
use gavel_workspace::contest::{self, Member};
use gavel_workspace::status::{Searched, Stamper, Status};
use gavel_workspace::{Verdict, Workspace};
use std::time::{Duration, Instant};

/// Another terminal or an editor may change a verdict at any time.
const REFRESH_TIME: Duration = Duration::from_millis(700);

pub struct Footer {
    pub members: Vec<Member>,
    current: Option<String>,
    keys: String,
    shown: String,
    looked_at: Instant,
}

impl Footer {
    pub fn show(workspace: &Workspace, current: Option<&str>, keys: String) -> Self {
        let mut members = current.and_then(|it| contest::members(it).ok()).unwrap_or_default();
        if let (Some(name), ..=1) = (current, members.len()) {
            members = vec![Member { letter: gavel_text::clip(name, 60), name: name.to_owned() }];
        }
        let current = current.map(String::from);
        let mut footer =
            Self { members, current, keys, shown: String::new(), looked_at: Instant::now() };
        footer.redraw(workspace);
        footer
    }

    /// Nothing else may have been printed since it was shown.
    pub fn refresh(&mut self, workspace: &Workspace) {
        if self.looked_at.elapsed() > REFRESH_TIME {
            self.redraw(workspace);
        }
    }

    /// Nothing else may have been printed since it was shown.
    pub fn erase(self) {
        ui::erase_lines(self.shown.lines().count());
    }

    pub fn redraw(&mut self, workspace: &Workspace) {
        let stamper = Stamper::default();
        let line = |current: &str| {
            human::contest_line(
                &self.members,
                current,
                |name| workspace.status(name, &stamper),
                ui::columns(),
            ) + "\n"
        };
        let gap = |current: &str| match workspace.status(current, &stamper) {
            Status {
                verdict: Some(Verdict::Accepted),
                searched: Some(Searched::Incomplete(gap)),
                ..
            } => {
                ui::wrap(
                    &format!("not AC+: {}", gavel_text::escape(gap)),
                    ui::columns().unwrap_or(usize::MAX),
                ) + "\n"
            }
            _ => String::new(),
        };
        let marks = self.current.as_deref().map(|current| gap(current) + &line(current));
        let text = marks.unwrap_or_default() + &paint(DIM, &self.keys);
        if text != self.shown {
            ui::erase_lines(self.shown.lines().count());
            ui::print_aside(&text);
            self.shown = text;
        }
        self.looked_at = Instant::now();
    }
}
