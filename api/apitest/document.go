package apitest

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	json "github.com/go-json-experiment/json/v1"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/mcpd/mcpd/api"
)

var documented = sync.OnceValues(func() (routers.Router, error) {
	document, err := openapi3.NewLoader().LoadFromData(api.New(api.Config{}).OpenAPI())
	if err != nil {
		return nil, err
	}
	if err := document.Validate(context.Background()); err != nil {
		return nil, err
	}
	// The document lets types grow. A test should still notice a field that it does not mention.
	for _, component := range document.Components.Schemas {
		if len(component.Value.Properties) > 0 {
			component.Value.WithoutAdditionalProperties()
		}
	}
	return gorillamux.NewRouter(document)
})

// conforms checks a JSON reply of a documented route. OTLP's replies are that protocol's to define.
func conforms(request *http.Request, reply *Reply) error {
	const mediaJSON = "application/json"
	router, err := documented()
	if err != nil {
		return err
	}
	route, _, unrouted := router.FindRoute(request)
	if unrouted != nil || !strings.HasPrefix(route.Path, "/v1/api/") || reply.Header.Get("Content-Type") != mediaJSON {
		return nil // there is nothing to check against
	}
	response := route.Operation.Responses.Status(reply.Status)
	if response == nil {
		response = route.Operation.Responses.Default()
	}
	media := response.Value.Content.Get(mediaJSON)
	if media == nil {
		return fmt.Errorf("no JSON is documented for status %d", reply.Status)
	}
	var value any
	if err := json.Unmarshal(reply.Body, &value); err != nil {
		return err
	}
	return media.Schema.Value.VisitJSON(value)
}
