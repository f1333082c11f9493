package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"serbench/internal/result"
	"serbench/internal/stats"
)

//go:embed service/main.go
var serviceSource []byte

// predictions sets what swap -profile says beside the CPU time of a program before and after its patch.
func predictions(l *lab) error {
	l.dir = filepath.Join(l.root, "service")
	s := service{dir: l.dir, orders: orders(500)}
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(l.dir, name), data, 0o600) }
	err := errors.Join(os.Mkdir(l.dir, 0o750), write("go.mod", []byte("module example.com/service\n\ngo 1.26\n")), write("main.go", serviceSource),
		write("orders.jsonl", bytes.Join(s.orders, nil)), s.command("git", "init").Run(), s.command("go", "build", "-o", "before").Run())
	if err != nil {
		return err
	}
	programs, predicted := []string{"convert", "index", "serve"}, map[string]*result.Swap{}
	for _, program := range programs {
		if _, err := s.run("./before", program, "cpu.pprof"); err != nil {
			return err
		}
		out, _, err := l.output("swap", ".", "-to=gojson", "-profile=cpu.pprof", "-data=orders.jsonl", "-patch=json.patch")
		predicted[program] = new(result.Swap)
		if json.Unmarshal(out, predicted[program]) != nil || predicted[program].Candidates[0].CPUSaved == nil {
			return errors.Join(err, errors.New("swap made no prediction"))
		}
	}
	if err := cmp.Or(s.command("git", "apply", "json.patch").Run(), s.command("go", "build", "-o", "after").Run()); err != nil {
		return fmt.Errorf("building with the patch: %w", err)
	}
	for _, program := range programs {
		saved, err := s.saving(program)
		if err != nil {
			return err
		}
		p, c := predicted[program].Profile, predicted[program].Candidates[0]
		detail("%s: JSON takes %.0f%%; the prediction is %.1f%% (%.0f%% to %.0f%%), and the patch saves %.1f%%",
			program, 100*p.JSON, 100**c.CPUSaved, 100*c.CPUSavedLow, 100*c.CPUSavedHigh, 100*saved)
		l.verdict(program+", the prediction is off by", 100*math.Abs(*c.CPUSaved-saved), 5, " points")
	}
	return nil
}

// orders returns lines of JSON.
func orders(n int) (all [][]byte) {
	rng := rand.New(rand.NewPCG(1, 0))
	for id := range n {
		var lines []string
		for range 1 + rng.IntN(12) {
			lines = append(lines, fmt.Sprintf(`{"sku":"SKU-%06d","quantity":%d,"cents":%d,"tags":["aisle %d","fragile"]}`, rng.IntN(1e6), 1+rng.IntN(9), rng.IntN(1e5), rng.IntN(40)))
		}
		all = append(all, fmt.Appendf(nil, `{"id":%d,"customer":"customer%d@example.com","note":%q,"placed":%q,"lines":[%s]}`+"\n",
			id, rng.IntN(1e4), strings.Repeat("ring twice ", rng.IntN(5)), time.Unix(1.7e9+rng.Int64N(1e7), 0).UTC().Format(time.RFC3339), strings.Join(lines, ",")))
	}
	return all
}

// A service is the module of those programs.
type service struct {
	dir    string
	orders [][]byte
}

func (s service) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), name, args...)
	cmd.Dir = s.dir
	return cmd
}

// saving returns the median share of its CPU time that a program saves, in runs that take turns.
func (s service) saving(program string) (float64, error) {
	shares := make([]float64, 5)
	for i := range shares {
		before, beforeErr := s.run("./before", program)
		after, err := s.run("./after", program)
		if err := cmp.Or(beforeErr, err); err != nil {
			return 0, err
		}
		shares[i] = 1 - float64(after)/float64(before)
	}
	return stats.Median(shares).Median, nil
}

// run returns the CPU time that a program takes for its work, which is the same each time.
func (s service) run(binary, program string, profile ...string) (time.Duration, error) {
	cmd := s.command(binary, append([]string{program, "orders.jsonl"}, profile...)...)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return 0, err
	}
	var err error
	if url, _ := bufio.NewReader(stdout).ReadString('\n'); url != "" {
		err = s.load(strings.TrimSpace(url))
	}
	if err := errors.Join(err, stdin.Close(), cmd.Wait()); err != nil {
		return 0, err
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// load sends a fixed number of requests to the server.
func (s service) load(url string) error {
	const clients, requests = 16, 5000
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}, Timeout: time.Minute}
	defer client.CloseIdleConnections()
	group, ctx := errgroup.WithContext(context.Background())
	for first := range clients {
		group.Go(func() error {
			for i := range requests {
				request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(s.orders[(first+i)%len(s.orders)]))
				if err != nil {
					return err
				}
				response, err := client.Do(request)
				if err != nil {
					return err
				}
				_, err = io.Copy(io.Discard, response.Body)
				if err = errors.Join(err, response.Body.Close()); err != nil || response.StatusCode != http.StatusOK {
					return errors.Join(err, errors.New(response.Status))
				}
			}
			return nil
		})
	}
	return group.Wait()
}
