package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
)

// An export's pseudonyms are of use to another server only with the keys that made them. Those go
// in a file of their own, so that the export can be passed around without them.

const (
	keyFileSuffix = ".key"
	keysPath      = "/v1/api/pseudonym-keys"
)

// pseudonymSpotter notes whether what is written to it holds a pseudonym or a mention.
type pseudonymSpotter struct {
	found bool
	tail  []byte
}

func (s *pseudonymSpotter) Write(p []byte) (int, error) {
	const pseudonym, mention = `"hmac:`, `"mention_keys":[`
	if !s.found {
		s.tail = append(s.tail, p...)
		s.found = bytes.Contains(s.tail, []byte(pseudonym)) || bytes.Contains(s.tail, []byte(mention))
		s.tail = append(s.tail[:0], s.tail[max(0, len(s.tail)-len(mention)):]...)
	}
	return len(p), nil
}

func isForbidden(err error) bool {
	refusal, refused := errors.AsType[*client.Error](err)
	return refused && refusal.Status == http.StatusForbidden
}

// saveKeys writes the server's keys to path, or says why another server will ask for them.
func saveKeys(ctx context.Context, server *client.Client, path string) error {
	const advice = "The export holds pseudonyms. To import it into another server, " +
		"export with an admin key, and with -o or --key-file."
	if path == "" {
		fmt.Fprintln(os.Stderr, advice)
		return nil
	}
	var keys types.PseudonymKeys
	if err := server.Call(ctx, http.MethodGet, keysPath, nil, nil, &keys); isForbidden(err) {
		fmt.Fprintln(os.Stderr, advice)
		return nil
	} else if err != nil {
		return err
	}
	if err := writeWhole(path, func(file io.Writer) error { return json.MarshalWrite(file, keys) }); err != nil {
		return err
	}
	fmt.Fprintf(
		os.Stderr,
		"The key to its pseudonyms is in %s. Only mcpd import needs it: do not pass it on with the export.\n",
		path,
	)
	return nil
}

// adoptKeys gives the server the keys in a file. One that lies beside an export, and was not named,
// need not be there, nor be allowed: the server says so if it lacks a key.
func adoptKeys(ctx context.Context, server *client.Client, path string, isNamed bool) error {
	text, err := os.ReadFile(path)
	if !isNamed && errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var keys types.PseudonymKeys
	if json.Unmarshal(text, &keys) != nil || len(keys.Keys) == 0 {
		return fmt.Errorf("%s is not a key file as mcpd export writes it", path)
	}
	err = server.Call(ctx, http.MethodPost, keysPath, nil, keys, &types.PseudonymKeyIDs{})
	if !isNamed && isForbidden(err) {
		return nil
	}
	return err
}
