//! TMX, TSX and TX files.

use std::io::BufRead;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::gids::Gids;
use super::{Node, cells};
use crate::error::Fault;
use crate::limits::{self, Budget};

pub(super) fn parse(text: impl BufRead) -> Result<Node, Fault> {
    let mut reader = Reader::from_reader(text);
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree {
        open: Vec::new(),
        values: limits::VALUES.budget(),
        cells: limits::LAYER_CELLS.budget(),
    };
    let mut line = 1;
    loop {
        // A new buffer each time, so that the text of a large layer is freed before it is packed.
        let mut buffer = Vec::new();
        let event = reader.read_event_into(&mut buffer);
        let step = event
            .map_err(|error| Fault::Invalid(format!("the XML is broken or cut short: {error}")))
            .and_then(|event| tree.take(event));
        if let Some(root) = step.map_err(|fault| fault.within(format!("line {line}")))? {
            return Ok(root);
        }
        line += buffer.iter().filter(|&&byte| byte == b'\n').count();
    }
}

struct Tree {
    /// The elements that have begun and not ended, outermost first.
    open: Vec<Node>,
    values: Budget,
    cells: Budget,
}

impl Tree {
    /// Adds an event, and gives the root once that has ended.
    fn take(&mut self, event: Event<'_>) -> Result<Option<Node>, Fault> {
        match event {
            Event::Start(start) => self.begin(&start)?,
            Event::End(_) => return self.end(),
            Event::Text(text) => self.write(&text.xml10_content()),
            Event::CData(text) => self.write(&text.xml10_content()),
            Event::GeneralRef(name) => {
                self.write(&unescape(&format!("&{};", &*name)).map_err(Fault::invalid)?);
            }
            Event::Eof => {
                let inside = self.open.last().map_or("its heading".to_owned(), Node::title);
                return Err(Fault::Invalid(format!("the file is cut short, inside {inside}")));
            }
            _ => {}
        }
        Ok(None)
    }

    fn write(&mut self, text: &str) {
        if let Some(node) = self.open.last_mut() {
            node.text.push_str(text);
        }
    }

    fn begin(&mut self, start: &BytesStart<'_>) -> Result<(), Fault> {
        limits::NESTING.check(self.open.len())?;
        let mut node = Node::named(start.name().as_ref());
        // The check for repeated attributes takes quadratic time.
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(Fault::invalid)?;
            let value =
                attribute.normalized_value(XmlVersion::Implicit1_0).map_err(Fault::invalid)?;
            limits::VALUES.check(node.attributes.len())?;
            node.attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
        }
        self.open.push(node);
        Ok(())
    }

    fn end(&mut self) -> Result<Option<Node>, Fault> {
        let Some(mut node) = self.open.pop() else { return Ok(None) };
        let Some(parent) = self.open.last_mut() else { return Ok(Some(node)) };
        if node.name == "tile" && matches!(parent.name.as_str(), "data" | "chunk") {
            let listed = parent.listed.get_or_insert_with(|| Box::new(Gids::new(0)));
            listed.push(node.whole("gid")?.unwrap_or(0))?;
            parent.text.clear();
            return Ok(None);
        }
        if node.name == "layer" {
            cells::pack(&mut node, &mut self.cells)?;
        }
        self.values.spend(1 + node.attributes.len())?;
        parent.children.push(node);
        Ok(None)
    }
}
