package alerts

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcpd/mcpd/core"
)

const (
	firstRetry   = 5 * time.Second
	longestRetry = 10 * time.Minute
	// claimTerm outlasts an attempt. If its server is killed meanwhile, the next attempt comes then.
	claimTerm   = sendTimeout + 5*time.Second
	sendsAtOnce = 16
	// failingAfter is how many failed attempts at one message make its channel a failing one.
	failingAfter = 2
)

// DeliverAll tries each message that is due. A view's messages go in order, so a later one waits
// for an earlier one to the same channel.
func (s *Service) DeliverAll(ctx context.Context) error {
	var sends errgroup.Group
	sends.SetLimit(sendsAtOnce)
	err := walk(ctx, s.Store, everyProject, func(project string, view core.View) {
		if nextDue(&view, s.Now()) != nil {
			sends.Go(func() error { return s.deliver(ctx, project, view.Name) })
		}
	})
	return errors.Join(err, sends.Wait())
}

func nextDue(view *core.View, now core.Time) *core.AlertChange {
	var blocked []string
	for i := range view.History {
		change := &view.History[i]
		if !change.IsWaiting() || slices.Contains(blocked, change.Alert.Channel) {
			continue
		}
		if change.Delivery.NextAttempt <= now {
			return change
		}
		blocked = append(blocked, change.Alert.Channel)
	}
	return nil
}

// deliver sends a view's due messages. It claims each in the store before it sends it.
func (s *Service) deliver(ctx context.Context, project, name string) error {
	for {
		var claimed core.AlertChange
		isMine, err := s.update(ctx, project, name, func(view *core.View) error {
			due := nextDue(view, s.Now())
			if due == nil {
				return errUnchanged
			}
			due.Delivery.Attempts++
			due.Delivery.NextAttempt = s.Now().Add(claimTerm)
			claimed = *due
			return nil
		})
		if !isMine {
			return err
		}
		failure := s.send(ctx, claimed.Alert.Channel, s.messageOf(project, name, &claimed))
		if _, err := s.update(ctx, project, name, s.settle(claimed.ID, failure)); err != nil {
			return err
		}
	}
}

// settle returns the change that records how an attempt ended.
func (s *Service) settle(id string, failure error) func(*core.View) error {
	return func(view *core.View) error {
		at := slices.IndexFunc(view.History, func(change core.AlertChange) bool { return change.ID == id })
		if at < 0 {
			return errUnchanged
		}
		delivery := view.History[at].Delivery
		if failure == nil {
			*delivery = core.AlertDelivery{DeliveredAt: s.Now(), Attempts: delivery.Attempts}
			return nil
		}
		pause := firstRetry << min(delivery.Attempts-1, 10)
		delivery.NextAttempt, delivery.LastError = s.Now().Add(min(pause, longestRetry)), failure.Error()
		return nil
	}
}

var errChannelGone = errors.New("the config file no longer has this channel")

func (s *Service) send(ctx context.Context, name string, message *Message) error {
	channel := s.Channels()[name]
	if channel == nil {
		return errChannelGone
	}
	return channel.send(ctx, message)
}

// SendTest sends one message, marked as a test, and tries it only once.
func (s *Service) SendTest(ctx context.Context, project, view, channel string) error {
	alert := core.Alert{Measure: core.AlertRuns, Over: core.Period(time.Hour), Channel: channel}
	if saved, err := Read(ctx, s.Store, project, view); err == nil && saved.Alert != nil { // it may be unsaved
		alert = *saved.Alert
		alert.Channel = channel
	}
	change := core.AlertChange{ID: newMessageID(), At: s.Now(), State: core.AlertFiring, Alert: alert}
	message := s.messageOf(project, view, &change)
	message.IsTest = true
	return s.send(ctx, channel, message)
}

// ChannelStatus says how a channel's deliveries fare.
type ChannelStatus struct {
	Name      string `json:"name"`
	Format    string `json:"format,omitzero" doc:"Absent if an alert names a channel that the config file no longer has."`
	Waiting   int    `json:"waiting" doc:"The messages that have yet to be delivered."`
	IsFailing bool   `json:"is_failing" doc:"A message has failed more than once, or the channel is gone."`
	LastError string `json:"last_error,omitzero"`
}

// Statuses describes the channels, from the views of the projects that are within reach.
func Statuses(
	ctx context.Context, store core.DocumentStore, channels map[string]*Channel, reaches func(project string) bool,
) ([]ChannelStatus, error) {
	byName := map[string]ChannelStatus{}
	for name, channel := range channels {
		byName[name] = ChannelStatus{Name: name, Format: channel.Format}
	}
	err := walk(ctx, store, everyProject, func(project string, view core.View) {
		if !reaches(project) {
			return
		}
		if alert := view.Alert; alert != nil && channels[alert.Channel] == nil {
			status := byName[alert.Channel]
			status.Name = alert.Channel
			status.IsFailing = true
			status.LastError = errChannelGone.Error()
			byName[alert.Channel] = status
		}
		for _, change := range view.History {
			if change.IsWaiting() {
				byName[change.Alert.Channel] = withWaiting(byName[change.Alert.Channel], &change)
			}
		}
	})
	inOrder := func(a, b ChannelStatus) int { return cmp.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(byName), inOrder), err
}

func withWaiting(status ChannelStatus, change *core.AlertChange) ChannelStatus {
	status.Name = change.Alert.Channel
	status.Waiting++
	if delivery := change.Delivery; delivery.LastError != "" {
		status.LastError = delivery.LastError
		status.IsFailing = status.IsFailing || delivery.Attempts >= failingAfter
	}
	return status
}
