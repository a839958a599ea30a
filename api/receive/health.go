package receive

import (
	"net/http"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// The request and the reply of grpc.health.v1.Health/Check have one field each, with the number 1:
// the name of a service, and its status.
const (
	serving    = 1
	notServing = 2
)

func (s *Receiver) checkHealth(c *route.Call) error {
	if !sendsGRPC(c.Request) {
		return core.Errorf(core.ErrInvalid, "this path takes %s over HTTP/2; over HTTP, ask /readyz", mediaGRPC)
	}
	// No key is asked for, so no room is given to a body that is larger than any service's name.
	const longestRequest = 1 << 10
	message, err := receiveMessage(c, longestRequest)
	if err != nil {
		return err
	}
	defer message.Release()
	service := ""
	if number, kind, size := protowire.ConsumeTag(message.Bytes); number == 1 && kind == protowire.BytesType {
		service, _ = protowire.ConsumeString(message.Bytes[size:])
	}
	if service != "" && !slices.Contains(services[:], service) {
		return route.Refusal(http.StatusNotFound, types.CodeNotFound, "there is no service %s", route.Quote(service))
	}
	status := uint64(serving)
	if len(s.Troubles(c)) > 0 {
		status = notServing
	}
	return replyGRPC(c, protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), status))
}
