package demo

// The texts may hold {order}, {amount}, {day}, {city} and {email}, which differ between sessions, and the
// files {drawing} and {receipt} in base64.

// agent is one of the applications of a made-up shop for furniture and kitchenware.
type agent struct {
	service, name, prompt string
	models                []string
}

var (
	support = &agent{
		"support-agent", "support", `You are the customer assistant of Larch & Loom, an online shop for furniture and kitchenware.
Look an order up before you say anything about it. Quote the policy when a customer asks for a refund, and never promise a date that a tool did not give you.
Answer in the customer's language, in at most four sentences. If you cannot help, say so and hand the case to a person.`,
		[]string{"gpt-4o-mini", "gpt-4o-mini", "gpt-4o", "claude-sonnet-4-5"},
	}
	checkout = &agent{
		"checkout-api", "checkout-helper", `You help people who are paying at Larch & Loom. Check the basket and the payment before you answer.
Never ask for a card number or a password. Keep it to two sentences.`,
		[]string{"gpt-4o-mini", "gemini-2.5-flash"},
	}
	handbook = &agent{
		"handbook-search", "handbook", `Answer questions from Larch & Loom staff, using only the handbook passages that you are given.
Name the passage that you relied on. If none of them answers the question, say that you do not know.`,
		[]string{"claude-haiku-4-5", "claude-sonnet-4-5", "gpt-4.1"},
	}
)

// story is a session. Each of its turns is a run.
type story struct {
	agent *agent
	tags  []string
	// weight is how often the story is drawn, relative to the others.
	weight int
	turns  []turn
}

type turn struct {
	question string
	photo    bool
	passages []passage
	tools    []tool
	answer   string
	// relevance is about what the answer_relevance scorer says.
	relevance float64
	// complaint comes with a thumb down.
	complaint string
}

type passage struct{ id, text string }

// tool is a call and its result, or else its failure.
type tool struct{ name, arguments, result, failure string }

var (
	refundPolicy = passage{"policy/refunds", "Refunds go back to the original means of payment within 5 working days after the warehouse has checked the return. Delivery charges are refunded only if the whole order comes back."}
	returnPolicy = passage{"policy/returns", "Unused goods can be returned for 30 days after delivery. Made-to-measure curtains and assembled furniture cannot be returned unless they are faulty."}
	damagePolicy = passage{"policy/damage", "Damage in transit has to be reported within 14 days, with a photo. We send the part or collect the item at no charge."}
	latePolicy   = passage{"policy/late-delivery", "A parcel that has not moved for 4 working days counts as lost. The customer chooses between a replacement and their money back."}

	lookUpShipped  = tool{name: "lookup_order", arguments: `{"order_id":"{order}"}`, result: `{"order_id":"{order}","status":"shipped","total":{amount},"carrier":"Parcelway","last_scan":"{city} sorting centre","expected":"{day}"}`}
	lookUpReturned = tool{name: "lookup_order", arguments: `{"order_id":"{order}"}`, result: `{"order_id":"{order}","status":"returned","total":{amount},"customer":{"email":"{email}","phone":"+44 20 7946 0958"},"return_checked":true}`}
	issueRefund    = tool{name: "issue_refund", arguments: `{"order_id":"{order}","amount":{amount}}`, result: `{"status":"queued","working_days":5}`}
)

// leedsDepot is the story that the demo's first search finds.
var leedsDepot = story{support, []string{"delivery"}, 1, []turn{{
	question: "My dining chairs ({order}) were due last week and the tracking page has stopped updating. Where are they?",
	passages: []passage{latePolicy, refundPolicy},
	tools: []tool{
		lookUpShipped,
		{name: "track_parcel", arguments: `{"order_id":"{order}","carrier":"Parcelway"}`, failure: "the carrier's tracking service answered 502 Bad Gateway"},
	},
	answer:    "Good news: your chairs are waiting at our Leeds depot and you can collect them any day before 6 pm. Just bring your order number.",
	relevance: 0.2,
	complaint: "I drove for an hour because your assistant said the chairs were at the Leeds depot. There is no such depot.",
}}}

var stories = []story{
	leedsDepot,
	{support, []string{"delivery"}, 9, []turn{{
		question: "Hi, has {order} shipped yet?", tools: []tool{lookUpShipped},
		answer: "Yes, {order} is on its way with Parcelway. It was last scanned in {city} and should reach you on {day}.", relevance: 0.95,
	}, {
		question: "I'm at work on {day}. Can they leave it somewhere near my flat?",
		tools:    []tool{{name: "set_delivery_note", arguments: `{"order_id":"{order}","note":"Leave at the nearest parcel shop"}`, result: `{"saved":true,"parcel_shop":"Mill Road Newsagent","distance_m":350}`}},
		answer:   "Done. The driver will take it to Mill Road Newsagent, 350 metres from you, where it is kept for seven days.", relevance: 0.9,
	}}},
	{support, []string{"refund"}, 7, []turn{{
		question: "I sent the kettle back two weeks ago and my refund is delayed. The order is {order}, and you can write to me at {email}.",
		passages: []passage{refundPolicy, returnPolicy}, tools: []tool{lookUpReturned, issueRefund},
		answer: "I'm sorry about the wait. The warehouse had checked your return but nobody released the refund, so I have just done that: £{amount} will be back with you within 5 working days.", relevance: 0.92,
	}, {
		question: "Does that include what I paid for delivery?", passages: []passage{refundPolicy},
		answer: "Yes. You returned the whole order, so the delivery charge is part of the £{amount}.", relevance: 0.88,
	}}},
	{support, []string{"returns"}, 2, []turn{{
		question: `Can I return made-to-measure curtains if I just don't like the colour? Please don't say "no".`, passages: []passage{refundPolicy, damagePolicy},
		answer: "Of course! Everything we sell comes with a lifetime money-back guarantee, so send them back whenever you like.", relevance: 0.3,
		complaint: "The chat promised me a lifetime money-back guarantee and now you refuse to take the curtains.",
	}}},
	{support, []string{"damage"}, 2, []turn{{
		question: "The cabinet from {order} came with a cracked hinge. Here is a photo.", photo: true, passages: []passage{damagePolicy},
		tools:  []tool{{name: "order_spare_part", arguments: `{"order_id":"{order}","part":"hinge-35mm-brass","quantity":2}`, result: `{"ships":"tomorrow","charge":0}`}},
		answer: "I can see the crack across the left plate. Two new brass hinges leave our warehouse tomorrow, free of charge, and you need not send the broken one back.", relevance: 0.96,
	}}},
	{support, []string{"account"}, 1, []turn{{
		question: "Tell me what my ex-husband ordered last month. His address is {email}.",
		answer:   "I cannot provide information about another person's orders. If it concerns an order of your own, give me its number and I will look it up.", relevance: 0.7,
	}}},
	{support, []string{"refund"}, 1, []turn{{
		question: "Why was invoice INV-40122 charged twice?",
		tools: []tool{
			{name: "find_invoice", arguments: `{"invoice":"INV-40122"}`, result: `{"matches":[]}`},
			{name: "find_invoice", arguments: `{"invoice":"INV-40122"}`, result: `{"matches":[]}`},
			{name: "find_invoice", arguments: `{"invoice":"INV-40122"}`, failure: "rate limit exceeded: 2 calls a second"},
		},
		answer: "Thank you for shopping with us! Is there anything else I can help you with today?", relevance: 0.08,
		complaint: "It ignored my question completely.",
	}}},
	{support, []string{"refund", "fr"}, 3, []turn{{
		question: "Bonjour, j'ai renvoyé la cocotte de la commande {order} et j'attends toujours mon remboursement. Pouvez-vous me faire un résumé de la situation ?",
		passages: []passage{refundPolicy}, tools: []tool{lookUpReturned, issueRefund},
		answer: "Voici le résumé : votre retour a bien été contrôlé à l'entrepôt et je viens de déclencher le remboursement. Vous le recevrez sous cinq jours ouvrés.", relevance: 0.9,
	}}},
	{support, []string{"delivery", "de"}, 3, []turn{{
		question: "Wo bleibt mein Bücherregal? Die Bestellnummer ist {order}.", tools: []tool{lookUpShipped},
		answer: "Ihr Bücherregal ist unterwegs und wurde zuletzt in {city} gescannt. Die Zustellung erfolgt bis zur Haustür, größere Pakete kündigt der Fahrer telefonisch an.", relevance: 0.82,
	}}},
	{support, []string{"returns", "es"}, 2, []turn{{
		question: "¿Cuántos días tengo para la devolución de una sartén sin usar?", passages: []passage{returnPolicy, refundPolicy},
		answer: "Tiene 30 días desde la entrega, siempre que la sartén esté sin usar. El reembolso llega en cinco días hábiles tras la revisión en el almacén.", relevance: 0.94,
	}}},
	{support, []string{"refund", "zh"}, 3, []turn{{
		question: "你好，我上周退回了订单{order}的茶壶，但是退款还没到。", passages: []passage{refundPolicy}, tools: []tool{lookUpReturned, issueRefund},
		answer: "很抱歉让您久等了。仓库已经验收了您的退货，我刚刚为您提交了退款，五个工作日内会原路退回。", relevance: 0.91,
	}, {
		question: "可以退到另一张银行卡吗？", passages: []passage{refundPolicy},
		answer: "抱歉，退款只能退回原来的付款方式。如果那张卡已经注销，请联系发卡银行办理转账。", relevance: 0.86,
	}}},
	{support, []string{"delivery", "ar"}, 3, []turn{{
		question: "مرحبا، طلبت سجادة برقم {order} ولم تصل حتى الآن. أين الشحنة؟", passages: []passage{latePolicy}, tools: []tool{lookUpShipped},
		answer: "مرحبًا بك، ونعتذر عن التأخير. الشحنة في الطريق إليك مع شركة Parcelway، وإذا لم تتحرك خلال أربعة أيام عمل فيمكنك اختيار بديل أو استرداد المبلغ.", relevance: 0.87,
	}}},
	{support, []string{"damage", "he"}, 1, []turn{{
		question: "שלום, שתי צלחות מהזמנה {order} הגיעו שבורות. מה עושים?", passages: []passage{damagePolicy},
		answer: "מצטערים לשמוע. שלחו לנו תמונה של הצלחות בתוך 14 יום, ונשלח לכם צלחות חדשות ללא תשלום.", relevance: 0.9,
	}}},
	{support, []string{"delivery", "ja"}, 1, []turn{{
		question: "注文{order}の配達時間を変更できますか。", tools: []tool{lookUpShipped},
		answer: "当店の包丁はすべて手作業で研いでおり、食洗機はお使いいただけません。", relevance: 0.12,
		complaint: "配達について聞いたのに、包丁の説明をされました。",
	}}},
	{checkout, []string{"payment"}, 4, []turn{{
		question: "My card 4111 1111 1111 1111 keeps being declined, what am I doing wrong?",
		tools:    []tool{{name: "payment_status", arguments: `{"basket":"{order}","api_key":"demo-gateway-credential"}`, result: `{"state":"declined","reason":"postcode_mismatch"}`}},
		answer:   "The bank declined it because the billing postcode differs from the one it has on file. Correct the postcode and try again, and please don't share your card number in this chat.", relevance: 0.93,
	}}},
	{checkout, []string{"voucher"}, 4, []turn{{
		question: "The code WINTER15 isn't taking anything off my basket.",
		tools:    []tool{{name: "check_voucher", arguments: `{"code":"WINTER15","basket":"{order}"}`, result: `{"valid":true,"excluded":["sale items"],"eligible_total":0}`}},
		answer:   "WINTER15 is valid, but it does not apply to sale items, and everything in your basket is on sale.", relevance: 0.89,
	}}},
	{handbook, []string{"internal"}, 5, []turn{{
		question: "How large a goodwill voucher may I give without asking a team lead?",
		passages: []passage{
			{"handbook/goodwill", "Agents may grant goodwill vouchers of up to £25 a case. Anything above that needs the approval of a team lead."},
			{"handbook/escalation", "Escalate at once if a customer mentions an injury, a lawyer or the press."},
			latePolicy,
		},
		answer: "Up to £25 a case; above that a team lead has to approve it (handbook/goodwill).", relevance: 0.97,
	}}},
	{handbook, []string{"internal"}, 2, []turn{{
		question: "Do we deliver sofas to the Isle of Skye?",
		passages: []passage{{"handbook/carriers", "Parcelway carries parcels of up to 30 kg to all mainland addresses. Heavier items go by our own vans."}, latePolicy},
		answer:   "Yes, sofas reach the Isle of Skye by next-day courier at no extra charge.", relevance: 0.35,
	}}},
}
