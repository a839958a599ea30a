// Command generate writes api/openapi.json and docs/api.md from the routes' declarations.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/mcpd/mcpd/api"
)

func main() {
	server := api.New(api.Config{})
	const readable = 0o644
	err := errors.Join(os.WriteFile("openapi.json", server.OpenAPI(), readable),
		os.WriteFile("../docs/api.md", server.Reference(), readable))
	if err != nil {
		log.Fatal(err)
	}
}
