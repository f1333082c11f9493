// Package redisserver provides the Redis server for a run: a private one, or the
// user's.
package redisserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"serbench/internal/proc"
	"serbench/worker/bench/redis"
	"serbench/worker/protocol"
)

// A Server is a Redis server that answers.
type Server struct {
	Config  protocol.Redis
	Version string
	Private bool
	// Used is set once workers may have written keys.
	Used bool

	stop func()
}

// ErrNotInstalled is the error of [Start] if there is no server to start.
var ErrNotInstalled = errors.New("neither redis-server nor valkey-server is on PATH; install one, or name a server with -redis-addr")

// Connect checks a server of the user's, and picks the prefix of this run's keys.
func Connect(c protocol.Redis) (*Server, error) {
	c.Prefix = strings.TrimSuffix(c.Prefix, "*") + "serbench:{" + strings.ToLower(rand.Text()[:16]) + "}:"
	store, err := redis.Connect(c)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	s := &Server{Config: c}
	if s.Version, err = store.Version(); err == nil {
		err = store.Room(0)
	}
	if err == nil {
		// A replica or an ACL may refuse to write what it lets be read.
		_, err = store.Through([][]byte{{}})
		err = cmp.Or(err, store.Clear())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the Redis server: %w", err)
	}
	return s, nil
}

// Start starts a private server on the loopback interface, with no persistence and
// a random password. Its few files go in dir.
func Start(ctx context.Context, dir string) (*Server, error) {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		if program, err = exec.LookPath("valkey-server"); err != nil {
			return nil, ErrNotInstalled
		}
	}
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := protocol.Redis{Addr: free.Addr().String(), Password: rand.Text()}
	_, port, _ := net.SplitHostPort(c.Addr)
	config := filepath.Join(dir, "redis.conf")
	text := fmt.Sprintf("bind 127.0.0.1\nport %s\nrequirepass %s\nsave \"\"\nappendonly no\n", port, c.Password)
	if err := errors.Join(free.Close(), os.WriteFile(config, []byte(text), 0o600)); err != nil {
		return nil, err
	}

	// It must outlive a Ctrl-C for as long as the workers do, or they would blame it.
	running, kill := context.WithCancel(context.WithoutCancel(ctx))
	cmd, err := proc.Tethered(running, program, config)
	var log proc.Head
	if err == nil {
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &log, &log
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	var cause error
	exited := make(chan struct{})
	go func() { cause = cmd.Wait(); close(exited) }()
	stop := func() { kill(); <-exited }

	for deadline := time.After(10 * time.Second); ; {
		select {
		case <-exited:
			kill()
			return nil, fmt.Errorf("%s did not start: %s", program, proc.Cause(log.String(), cause))
		case <-deadline:
			stop()
			return nil, fmt.Errorf("%s did not start: %w", program, err)
		case <-time.After(10 * time.Millisecond):
		}
		var s *Server
		if s, err = Connect(c); err == nil {
			s.Private, s.stop = true, stop
			return s, nil
		}
	}
}

// Close stops a private server, or deletes the run's keys from the user's.
func (s *Server) Close() error {
	if s.Private {
		s.stop()
		return nil
	}
	if !s.Used {
		return nil
	}
	store, err := redis.Connect(s.Config)
	if err == nil {
		defer store.Close()
		// What a killed worker had sent may still be on its way.
		if err = store.Clear(); err == nil {
			time.Sleep(250 * time.Millisecond)
			err = store.Clear()
		}
	}
	if err != nil {
		return fmt.Errorf("the keys under %s could not be deleted, and will expire within 15 minutes", s.Config.Prefix)
	}
	return nil
}

// Trace returns what a later run needs to find this one's keys. It holds no password.
func (s *Server) Trace() string { return s.identity() + s.Config.Prefix }

func (s *Server) identity() string {
	address := s.Config.Addr[strings.LastIndex(s.Config.Addr, "@")+1:]
	address, _, _ = strings.Cut(address, "?")
	if s.Config.DB != nil {
		address += fmt.Sprint("/", *s.Config.DB)
	}
	return address + "\n"
}

// ownPrefix matches the prefixes that [Connect] makes, so that a false trace can delete nothing else.
var ownPrefix = regexp.MustCompile(`serbench:\{\w{16}\}:$`)

// Sweep deletes the keys of the killed runs that left traces, if they used this server.
func (s *Server) Sweep(traces []string) {
	for _, trace := range traces {
		killed := Server{Config: s.Config, Used: true}
		if prefix, ok := strings.CutPrefix(trace, s.identity()); ok && ownPrefix.MatchString(prefix) {
			killed.Config.Prefix = prefix
			_ = killed.Close() // or else they expire
		}
	}
}
