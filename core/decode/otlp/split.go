package otlp

import "iter"

// Split yields a protobuf request as smaller ones, each with its number of records. One is closed
// as soon as it reaches either size.
func Split(signal Signal, body []byte, bytes, records int) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		var request []byte
		count := 0
		for resource := range each(body, requestResources) {
			resourceHeader := appendBytes(nil, groupHeader, last(resource, groupHeader))
			for scope := range each(resource, groupMembers) {
				scopeHeader := appendBytes(nil, groupHeader, last(scope, groupHeader))
				members := scopeHeader
				closeGroup := func() {
					request = appendBytes(request, requestResources, appendBytes(resourceHeader, groupMembers, members))
					members = scopeHeader
				}
				for record := range each(scope, groupMembers) {
					members, count = appendBytes(members, groupMembers, record), count+signal.weigh(record)
					if len(request)+len(members) < bytes && count < records {
						continue
					}
					if closeGroup(); !yield(request, count) {
						return
					}
					request, count = nil, 0
				}
				if len(members) > len(scopeHeader) {
					closeGroup()
				}
			}
		}
		if count > 0 {
			yield(request, count)
		}
	}
}
