package redis

import (
	"context"
	"errors"
	"net"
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

// IsReply reports whether err is the server's own, with the given code.
func IsReply(err error, code string) bool {
	reply, ok := errors.AsType[redis.Error](err)
	return ok && strings.HasPrefix(strings.TrimPrefix(reply.Error(), "ERR "), code)
}

// MovedTo returns the address of the node in a cluster that the node at from has referred to.
func MovedTo(err error, from string) (address string, moved bool) {
	if !IsReply(err, "MOVED ") {
		return "", false
	}
	words := strings.Fields(err.Error())
	return NodeAddress(words[len(words)-1], from), true
}

// NodeAddress completes an address that the node at from has given. One without a host is on the same host.
func NodeAddress(address, from string) string {
	i := strings.LastIndexByte(address, ':')
	host := strings.Trim(address[:max(i, 0)], "[]")
	if host == "" {
		host, _, _ = net.SplitHostPort(from)
	}
	return net.JoinHostPort(host, address[i+1:])
}
