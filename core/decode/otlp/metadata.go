package otlp

import (
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// readMetadataFields finds the session, the user and the like among the members of metadata objects.
func (a *attributes) readMetadataFields() {
	for i := 0; a.has(conventions.Metadata) && i < len(a.all); i++ {
		if a.all[i].field != conventions.Metadata {
			continue
		}
		doc, _ := document(a.all[i].text())
		for key, member := range jsonwalk.Members(doc) {
			field := conventions.MetadataField(key)
			if field == conventions.Unknown || member[0] == '{' || member[0] == '[' && field != conventions.Tags {
				continue
			}
			if v := textValue(plainText(member)); field == conventions.UserID && a.has(field) {
				a.append(conventions.OtherUserID, v)
			} else {
				a.supply(field, v)
			}
		}
	}
}

// takeModelFromMetadata serves a call that has counts and names its model nowhere else.
func (a *attributes) takeModelFromMetadata() {
	for i := 0; i < len(a.all) && !a.hasAny(conventions.ResponseModel, conventions.RequestModel); i++ {
		switch at := a.all[i]; {
		case at.field == conventions.Metadata:
			a.supply(conventions.RequestModel, textValue(modelIn(at.text())))
		case at.meaning.MetadataAt > 0 && at.key[at.meaning.MetadataAt:] == "model":
			a.supply(conventions.RequestModel, at.value)
		}
	}
}

// metadata makes one object of all the application's own keys, whichever conventions carried them.
// Of a name that comes twice, the first counts.
func (d *decoder) metadata() string {
	a := &d.attrs
	if !a.hasMetadata && !a.has(conventions.Metadata) {
		return ""
	}
	doc := append(d.scratch, '{')
	clear(d.metadataKeys)
	for i := range a.all {
		at := &a.all[i]
		switch {
		case at.field == conventions.Metadata:
			doc = d.appendMetadataObject(doc, at)
		case at.meaning.MetadataAt > 0 && !at.isEmpty() && d.isNewMetadata(at.key[at.meaning.MetadataAt:]):
			at.carried = true
			doc = appendDecoded(jsonwalk.AppendKey(doc, at.key[at.meaning.MetadataAt:]), at.value)
		}
	}
	return d.keepObject(append(doc, '}'))
}

func (d *decoder) isNewMetadata(key string) bool {
	known := d.metadataKeys[key]
	d.metadataKeys[key] = true
	return !known
}

// appendMetadataObject leaves among the attributes an object of which some member had no room.
func (d *decoder) appendMetadataObject(doc []byte, at *attribute) []byte {
	object, ok := document(at.text())
	if !ok || object[0] != '{' {
		return doc
	}
	at.carried = true
	for key, member := range jsonwalk.Members(object) {
		if d.isNewMetadata(key) {
			doc = append(jsonwalk.AppendKey(doc, key), member...)
		} else {
			at.carried = false
		}
	}
	return doc
}

// appendDecoded writes a value as JSON, and a string that holds JSON or Python text as what it holds.
func appendDecoded(dst []byte, v value) []byte {
	if v.kind != stringValue {
		return new(jsonWriter).value(dst, v)
	}
	if doc, ok := document(v.raw); ok && jsonwalk.End(doc, 0, maxValueDepth) > 0 {
		return append(dst, doc...)
	}
	if v.raw != "null" {
		return jsonwalk.AppendQuote(dst, plainText(v.raw))
	}
	return append(dst, v.raw...)
}
