package conversation

import (
	"cmp"
	"strings"
)

// mediaWrappers are the keys under which libraries keep a file's bytes or address.
var mediaWrappers = []string{
	"source", "image_url", "image", "file", "input_audio", "audio", "video", "document", "media", "resource",
	"inlineData", "inline_data", "fileData", "file_data",
}

// media reads an image or another file. It takes nothing from an object that is neither.
func media(n *node) (Part, bool) {
	outer := n.inside(mediaWrappers...)
	body := outer.inside("source", "image")
	field := func(keys ...string) *node { return cmp.Or(body.get(keys...), outer.get(keys...), n.get(keys...)) }
	address := body.get("url", "uri", "fileUri", "file_uri", "image_url", "image", "file_data", "file_url",
		"data", "base64", "bytes", "blob", "content")
	if blob := body.get("blob"); blob != nil { // MCP's resources have a name beside their bytes
		address = blob
	}
	if !address.isString() || body.get("type").peek() == "text" || body.get("text") != nil {
		return Part{}, false
	}
	stated := field("media_type", "mediaType", "mime_type", "mimeType", "contentType")
	hint := n.get("type").peek() + n.get("modality").peek() + outer.key
	part := Part{Type: File, URL: address.peek(), MediaType: stated.peek()}
	if format := field("format").peek(); part.MediaType == "" && format != "" {
		part.MediaType = familyOf(hint) + format
	}
	if header, isData := strings.CutPrefix(part.URL, "data:"); isData {
		part.MediaType = cmp.Or(part.MediaType, header[:max(strings.IndexAny(header, ";,"), 0)])
	}
	isImage := strings.Contains(hint+part.MediaType, "image")
	if !strings.Contains(part.URL, ":") {
		if part.MediaType == "" && !isImage {
			return Part{}, false
		}
		part.URL = "data:" + part.MediaType + ";base64," + part.URL
	}
	address.take()
	stated.text()
	if body.get("type").peek() == "base64" || body.get("type").peek() == "url" {
		body.get("type").take()
	}
	if isImage {
		part.Type = Image
	} else {
		part.Name = field("filename", "name", "title").text()
	}
	return part, true
}

func familyOf(hint string) string {
	for _, family := range [...]string{"image", "audio", "video"} {
		if strings.Contains(hint, family) {
			return family + "/"
		}
	}
	return "application/"
}

// takeMedia takes the images and files out of a tool's result.
func takeMedia(n *node, depth int) (parts []Part) {
	const deepest = 4
	if kind, _ := classify(n); kind == Image || kind == Document {
		if part, ok := media(n); ok {
			takeType(n)
			return []Part{part}
		}
	}
	if depth == deepest {
		return nil
	}
	for _, child := range n.children() {
		parts = append(parts, takeMedia(child, depth+1)...)
	}
	return parts
}
