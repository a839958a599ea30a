package redaction

import (
	"slices"
	"strings"
)

// secretDataKey is the key that the data of a Kubernetes Secret is treated as lying beneath.
const secretDataKey = "kubernetes_secret_data"

var dataKeys = []string{"data", "stringData", "string_data"}

// noteManifest places the data of a Secret. The items of a list have no kind of their own, and are
// known by their type or by the list's kind.
func (p *placer) noteManifest(object container) {
	isSecret, isList := false, false
	for _, member := range object.items {
		switch {
		case member.shape == objectShape && slices.Contains(dataKeys, member.key):
			p.secretData = append(p.secretData, pending{member.Match, object.depth + 1})
		case member.shape == stringShape && member.key == "kind":
			isSecret = isSecret || member.name == "Secret"
			isList = member.name == "SecretList"
		case member.shape == stringShape && member.key == "type":
			isSecret = isSecret || member.name == "Opaque" || strings.HasPrefix(member.name, "kubernetes.io/")
		}
	}
	if !isSecret && !isList {
		return
	}
	p.binds = true
	first := firstInside(object, len(p.secretData), func(i int) pending { return p.secretData[i] })
	for _, data := range p.secretData[first:] {
		if isList || data.depth == object.depth+1 {
			p.placements = append(p.placements, placement{Match: data.Match, meaning: p.keys.lookUp(secretDataKey)})
		}
	}
	p.secretData = p.secretData[:first]
}
