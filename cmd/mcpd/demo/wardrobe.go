package demo

// wardrobe is the longest story. Its tools answer with an image and a PDF, as those of an MCP server do.
var wardrobe = story{agent: support, tags: []string{"damage"}, turns: []turn{{
	question: "The wardrobe from {order} arrived today and one door hangs crooked. This is the top hinge.",
	photo:    true,
	passages: []passage{damagePolicy},
	answer: "I'm sorry about that. The plate has split, so the door cannot be adjusted. " +
		"I can send a new part, or have the wardrobe collected.",
	relevance: 0.94,
}, {
	question: "A new part is fine. How do I know that you'll send the right one?",
	tools: []tool{{
		name: "find_part", arguments: `{"order_id":"{order}","part":"top hinge"}`,
		result: `{"content":[{"type":"text","text":"hinge-35mm-brass, 14 in stock"},` +
			`{"type":"image","mimeType":"image/png","data":"{drawing}"}]}`,
	}},
	answer:    "The catalogue's drawing shows four screws and a 35 mm cup, as in your photo. It leaves tomorrow.",
	relevance: 0.91,
}, {
	question: "I paid for assembly and now I have to fit it myself. Can I have something back, in writing?",
	passages: []passage{refundPolicy},
	tools: []tool{{
		name: "make_receipt", arguments: `{"order_id":"{order}","refund":40}`,
		result: `{"content":[{"type":"text","text":"Credit note CN-2291 issued"},{"type":"resource",` +
			`"resource":{"uri":"file:///CN-2291.pdf","mimeType":"application/pdf","blob":"{receipt}"}}]}`,
	}},
	answer:    "Yes: I have refunded the £40 for assembly. Your credit note is CN-2291.",
	relevance: 0.89,
}, {
	question:  "Thanks. Which screwdriver will I need?",
	answer:    "None at all: our hinges snap into place by magnets.",
	relevance: 0.22,
	complaint: "You had just told me that it has four screws.",
}}}
