package redis

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A worker is built with the user's version of go-redis, if they have one. So this package uses
// only what v9.0.0 has, and this file stands in for the rest.

type silent struct{}

func (silent) Printf(context.Context, string, ...any) {}

// setNewerOptions turns off the retries and the extra commands that later versions have.
func setNewerOptions(o *redis.Options) {
	options := reflect.ValueOf(o).Elem()
	if retries := options.FieldByName("DialerRetries"); retries.IsValid() {
		retries.SetInt(1)
	}
	if config := options.FieldByName("MaintNotificationsConfig"); config.IsValid() {
		config.Set(reflect.New(config.Type().Elem()))
		config.Elem().FieldByName("Mode").SetString("disabled")
	}
}

// isReply reports whether err is the server's own, with the given code.
func isReply(err error, code string) bool {
	reply, ok := errors.AsType[redis.Error](err)
	return ok && strings.HasPrefix(strings.TrimPrefix(reply.Error(), "ERR "), code)
}

// movedTo returns the address of the node in a cluster that an error refers to.
func movedTo(err error) (address string, moved bool) {
	if !isReply(err, "MOVED ") {
		return "", false
	}
	words := strings.Fields(err.Error())
	return words[len(words)-1], true
}
