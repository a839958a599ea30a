package alerts

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// sendTimeout bounds one attempt to deliver a message.
const sendTimeout = 10 * time.Second

// Formats of a channel.
const (
	FormatJSON  = "json"
	FormatSlack = "slack"
)

// Channel is where messages go, as the config file states it. Its URL may be a secret, as Slack's
// are, so no error or reply holds it.
type Channel struct {
	URL       string `json:"url"`
	Format    string `json:"format,omitzero"`
	SecretEnv string `json:"secret_env,omitzero"`

	signer *webhooks.Webhook
}

// Open checks the channel's settings, and reads its secret.
func (c *Channel) Open() (err error) {
	if c == nil {
		return errors.New("it needs a url")
	}
	address, err := url.Parse(c.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("its url must start with http:// or https://")
	}
	if c.Format == "" {
		c.Format = FormatJSON
	}
	switch {
	case c.Format != FormatJSON && c.Format != FormatSlack:
		return errors.New("its format is json or slack")
	case c.SecretEnv == "":
		return nil
	case c.Format == FormatSlack:
		return errors.New("only the format json is signed, so drop secret_env")
	case os.Getenv(c.SecretEnv) == "":
		return fmt.Errorf("the variable %s, which its secret_env names, is not set", c.SecretEnv)
	}
	if c.signer, err = webhooks.NewWebhook(os.Getenv(c.SecretEnv)); err != nil {
		return fmt.Errorf("%s must be base64, with or without whsec_ before it: "+
			"`openssl rand -base64 32` makes one", c.SecretEnv)
	}
	return nil
}

// A redirect would turn the POST into a GET, or take the message somewhere that the operator did not name.
var sender = &http.Client{
	Timeout:       sendTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (c *Channel) send(ctx context.Context, message *Message) error {
	var content any = message
	if c.Format == FormatSlack {
		content = slackMessage(message)
	}
	body, err := json.Marshal(content, json.Deterministic(true))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if err := c.sign(request.Header, message.ID, body); err != nil {
		return err
	}
	response, err := sender.Do(request)
	if err != nil {
		return errors.New(whyUnreached(err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	return nil
}

// whyUnreached has words of its own, since net's errors hold the address.
func whyUnreached(err error) string {
	switch {
	case os.IsTimeout(err):
		return "the receiver did not answer in time"
	case errors.As(err, new(*net.DNSError)):
		return "the receiver's host name is not known"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "the receiver's certificate is not trusted"
	}
	return "the receiver cannot be reached"
}

// sign sets the headers of Standard Webhooks. Their time is the attempt's, so a retry is not refused as old.
func (c *Channel) sign(header http.Header, id string, body []byte) error {
	now := time.Now()
	header.Set(webhooks.HeaderWebhookID, id)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if c.signer == nil {
		return nil
	}
	signature, err := c.signer.Sign(id, now, body)
	header.Set(webhooks.HeaderWebhookSignature, signature)
	return err
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackMessage shows the summary as plain text, so a view's name can neither mention nor link.
// text is what notifications show.
func slackMessage(message *Message) map[string]any {
	section := func(text map[string]any) map[string]any { return map[string]any{"type": "section", "text": text} }
	summary := slackEscaper.Replace(message.summary())
	link := "<" + slackEscaper.Replace(message.Link) + "|Open the runs>"
	return map[string]any{
		"text": summary, "mrkdwn": false, "parse": "none", "unfurl_links": false,
		"blocks": []any{
			section(map[string]any{"type": "plain_text", "text": summary, "emoji": false}),
			section(map[string]any{"type": "mrkdwn", "text": link, "verbatim": true}),
		},
	}
}
