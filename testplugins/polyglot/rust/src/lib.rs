//! The polyglot plugin in Rust: one rule, two scorers and one facet. docs/plugin-abi.md has the tags.

mod abi;

use abi::{Record, Reply, Stop, field, list, serve};

#[unsafe(no_mangle)]
extern "C" fn mcpd_configure(size: u32) -> u64 {
    serve(size, |settings| {
        if settings != b"{}" {
            return Err(Stop::Failed("it takes no settings"));
        }
        let rule = Record::default().text(1, "voucher");
        let rule = rule.text(2, r"\bVC-\d{6}\b").int(8, 1);
        let polite = Record::default().text(1, "polite").text(3, "answer");
        Ok(Record::default()
            .text(1, "1.0.0")
            .text(3, "redaction")
            .text(3, "scoring")
            .text(3, "custom_facets")
            .record(4, rule)
            .record(5, Record::default().text(1, "concise").text(3, "answer"))
            .record(5, polite.int(8, 1))
            .record(6, Record::default().text(1, "tool").text(3, "tool_calls")))
    })
}

#[unsafe(no_mangle)]
extern "C" fn mcpd_redaction(size: u32) -> u64 {
    serve(size, |request| {
        let hits = list(request, 1)?;
        let mut verdict = Record::default().int(1, hits.len() as u64);
        for (index, hit) in hits.into_iter().enumerate() {
            let text = field(hit, 3)?;
            let digits = text.iter().filter_map(|&c| char::from(c).to_digit(10));
            if digits.sum::<u32>().is_multiple_of(10) {
                let edit = Record::default().int(1, index as u64);
                verdict = verdict.record(2, edit.int(3, text.len() as u64));
            }
        }
        Ok(verdict)
    })
}

fn concise(run: &[u8]) -> Reply {
    Ok(match field(run, 21)?.len() {
        0 => Record::default().text(3, "no answer").int(4, 1),
        size => Record::default()
            .float(1, f64::min(1.0, 16.0 / size as f64))
            .text(3, &format!("{size} bytes")),
    })
}

fn polite(run: &[u8]) -> Reply {
    let Some(reply) = list(run, 31)?.pop() else {
        let data = Record::default().text(1, "answer");
        let prompt = Record::default()
            .text(1, "Is the answer polite?")
            .record(2, data.bytes(2, field(run, 21)?))
            .text(3, "yes")
            .text(3, "no");
        return Err(Stop::Asks(Record::default().record(1, prompt)));
    };
    let value = f64::from(field(reply, 1)? == b"yes");
    Ok(Record::default().float(1, value).bytes(3, field(reply, 2)?))
}

#[unsafe(no_mangle)]
extern "C" fn mcpd_scoring(size: u32) -> u64 {
    serve(size, |request| {
        let run = field(request, 1)?;
        let mut scores = Record::default();
        for scorer in list(request, 2)? {
            let score = match scorer {
                b"polite" => polite(run)?,
                _ => concise(run)?,
            };
            scores = scores.record(1, score);
        }
        Ok(scores)
    })
}

#[unsafe(no_mangle)]
extern "C" fn mcpd_custom_facets(size: u32) -> u64 {
    serve(size, |run| {
        let mut facet = Record::default().text(1, "tool");
        for call in list(run, 23)? {
            facet = facet.bytes(2, field(call, 1)?);
        }
        Ok(Record::default().record(1, facet))
    })
}
