package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet/sim"
)

const (
	twoPools = "testdata/simulate-pools.yaml"
	// onExactTimes replays standard input so that the figures can be worked out by hand.
	onExactTimes = twoPools + " --claims - --install 1h --resume 6m --deprovision 0 "
	fourClaims   = "time,pool,job\n2024-03-01 09:00,ci,a\n2024-03-01 09:00,builds/ci,b\n2024-03-01 10:00,gpu,c\n2024-03-01 19:00,ci,d\n"
)

type simulated struct {
	Claims, GaveUp, FailedInstalls              int
	ServedAtOnce, MeanWaitSeconds, ClaimedHours float64
	InstallingHours, CostPerMonth, ServedWithin float64
	From                                        string
	Pools                                       map[string]simulated
}

func answerOf[T any](t *testing.T, stdin, args string) (answer T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(outputOf(t, stdin, strings.Fields(args+" -o json")...)), &answer))
	return answer
}

func reportOf(t *testing.T, stdin string, args ...string) (text, page string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	text = outputOf(t, stdin, append(args, "--report", path)...)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(data), "NaN")
	return text, string(data)
}

func TestSimulateAsTextAndJSON(t *testing.T) {
	args := strings.Fields("simulate " + onExactTimes)
	golden(t, "simulate.txt", outputOf(t, fourClaims, args...))
	golden(t, "simulate.json", outputOf(t, fourClaims, append(args, "-o", "json")...))
}

func TestSimulateObeysItsFlags(t *testing.T) {
	with := func(flags string) simulated {
		return answerOf[simulated](t, fourClaims, "simulate "+onExactTimes+flags)
	}
	assert.InDelta(t, (6*60+3600)/4.0, with("").MeanWaitSeconds, 0)
	assert.Equal(t, 1, with("--patience 30m").GaveUp)
	assert.Equal(t, 2, with("--patience 0").GaveUp)
	assert.Equal(t, 2, with("--warm-up 1h").Claims)
	assert.InDelta(t, 0.5, with("--hold 30m").Pools["builds/gpu"].ClaimedHours, 0)
	assert.Equal(t, "2024-03-01T08:00:00Z", with("--time-zone Europe/Berlin").From)
	assert.InDelta(t, 0.75, with("--serve-within 6m").ServedWithin, 0)
	assert.InDelta(t, 73*(2*(9.1+3)+0.5*9), with("--running-price 2 --sleeping-price 0.5").CostPerMonth, 1e-3, "ten hours are measured")
	assert.Equal(t, with("--hold 48h --warm-up 6h"), with("--hold 2d --warm-up 0.25d"))
	assert.Equal(t, 3, with("--outage 1h..90m").Pools["builds/gpu"].FailedInstalls)
	assert.Equal(t, 2, with("--install-failures 100% --patience 1h").GaveUp, "only the first stock serves")
}

func TestAnExportIsReadByItsOwnColumns(t *testing.T) {
	const export = "created_at,completed_at,count\n2024-03-01T09:00:00Z,2024-03-01T09:30:00Z,2\n2024-03-01T19:00:00Z,,1\n"
	got := answerOf[simulated](t, export, "simulate "+onExactTimes+"--pool ci --time-column created_at --end-column completed_at")
	assert.Equal(t, 3, got.Claims)
	assert.InDelta(t, 1, got.ClaimedHours, 1e-9)
}

func TestTheStockIsBuiltByTheFirstClaim(t *testing.T) {
	pools := filepath.Join(t.TempDir(), "pools.yaml")
	require.NoError(t, os.WriteFile(pools, []byte("formatVersion: 1\npools: [{name: a, size: 8, runningCount: 8, maxSize: 9, maxConcurrent: 1}]"), 0o600))
	burst := "time\n" + strings.Repeat("2024-03-01 09:00\n", 7) + "2024-03-01 10:00"
	for _, install := range []string{"5h", "30h", "20h..50h", "exp:30h"} {
		args := " " + pools + " --claims - --install " + install
		got := answerOf[simulated](t, burst, "simulate"+args)
		assert.InDelta(t, 1, got.ServedAtOnce, 0, install)
		assert.InDelta(t, 1, got.InstallingHours, 0, "maxConcurrent holds from the start")
	}
}

func TestRandomClaimsGoToEachPoolOrTheChosenOne(t *testing.T) {
	const args = "simulate " + twoPools + " --claims-per-hour 1 --days 3"
	both, one := answerOf[simulated](t, "", args), answerOf[simulated](t, "", args+" --pool gpu")
	assert.InDelta(t, 2*72, both.Claims, 30)
	assert.Equal(t, both.Pools["builds/gpu"].Claims, one.Claims)
}

func TestTheSameSeedGivesTheSameBytes(t *testing.T) {
	with := func(seed string) [2]string {
		text, page := reportOf(t, "", strings.Fields("simulate "+twoPools+" --claims-per-hour 1 --days 1 --hold exp:1h --install-failures 5% --seed "+seed)...)
		return [2]string{text, page}
	}
	first := with("1")
	assert.Equal(t, first, with("1"))
	assert.NotEqual(t, strings.Split(first[0], "Assumed")[0], strings.Split(with("2")[0], "Assumed")[0])
}

func TestTheExampleNeedsNoFiles(t *testing.T) {
	text := outputOf(t, "", "simulate", "--example")
	for _, want := range []string{"of 750 claims", "made-up", "40m..60m", "3m..6m", "for ever"} {
		assert.Contains(t, text, want)
	}
}

func TestClaimsThatAreNeverServedAreExplained(t *testing.T) {
	const closed = "formatVersion: 1\npools: [{name: a, size: 1, maxSize: 0}]"
	text := outputOf(t, closed, strings.Fields("simulate - --claims-per-hour 1 --days 1")...)
	assert.Regexp(t, `(?s)still waiting a day after the end.*Held back at the end: Create \d+ in Pool/a: .*maxSize`, text)

	got := execute("time\n"+strings.Repeat("2024-03-01 09:00\n", 1001), strings.Fields("simulate "+onExactTimes+"--pool ci")...)
	assert.Equal(t, 2, got.status)
	assert.Regexp(t, `(?s)more than 1000 claims are waiting.*--patience`, got.stderr)
}

func TestAFaultThatLeavesThePoolPlannedIsANote(t *testing.T) {
	const odd = "formatVersion: 1\npools: [{name: a, size: 1, maxSize: 1, progress: {stalledAt: 140}}]"
	for _, command := range []string{"simulate", "tune --serve-at-once 50%"} {
		assert.Equal(t, 1, strings.Count(outputOf(t, odd, strings.Fields(command+" - --claims-per-hour=1 --days=1")...), "so 40 applies"), command)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "<img src=x>\x1b[2J"
	pools := filepath.Join(t.TempDir(), "pools.yaml")
	require.NoError(t, os.WriteFile(pools, []byte("formatVersion: 1\npools: [{name: \"<img src=x>\\e[2J\", size: 1, maxSize: 1}]"), 0o600))
	for command, charts := range map[string]int{"simulate": 3, "tune": 4} {
		text, page := reportOf(t, "time,"+name+"\n"+daily(110, "09:00"), command, pools, "--claims", "-")
		assert.NotContains(t, text, "\x1b")
		assert.NotContains(t, page, "<img")
		assert.Contains(t, page, "&lt;img src=x&gt;")
		assert.Equal(t, charts, strings.Count(page, "<svg"))
	}
}

func TestAReportOfNoClaims(t *testing.T) {
	_, page := reportOf(t, "", strings.Fields("simulate "+twoPools+" --claims-per-hour 0 --days 1")...)
	assert.Contains(t, page, "No claim arrived")
}

func TestAnUnwritableReportLosesNoResult(t *testing.T) {
	got := execute(fourClaims, append(strings.Fields("simulate "+onExactTimes), "--report", filepath.Join(t.TempDir(), "absent", "r.html"))...)
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stdout, "served at once")
	assert.Contains(t, got.stderr, "r.html")
}

func TestExperimentsThatAreRefused(t *testing.T) {
	const replay, rate = "simulate " + onExactTimes, "simulate " + twoPools + " --claims-per-hour "
	assertRefused(t, []refusal{
		{"simulate " + twoPools, "", "or try --example"},
		{"simulate --claims x.csv", "", "name a file"},
		{"simulate - --claims -", "", "not both"},
		{"simulate --example --claims x.csv", "", "only one of"},
		{"simulate " + twoPools + " --claims absent.csv", "", "absent.csv"},
		{"simulate - --example", "formatVersion: 1", "no pool to simulate"},
		{"simulate - --example", "formatVersion: 1\npools: [{name: a, size: -1}]", "Pool/a: size"},
		{"simulate - --example", "formatVersion: 1\npools: [{name: a, size: 20000}]", "more than 10100 objects"},
		{"simulate - --example --pool a", "formatVersion: 1\npools: [{name: a, namespace: x}, {name: a, namespace: y}]", "add its namespace"},
		{rate + "1", "", "go together"},
		{rate + "1 --days 0", "", "above 0"},
		{rate + "1 --days 1e9", "", "limit of 20 years"},
		{rate + "NaN --days 1", "", "not a rate"},
		{rate + "1e9 --days 1", "", "limit of 2000000 claims"},
		{rate + "1 --days 1 --install exp:180000h", "", "limit of 20 years"},
		{replay + "--hold 30", "", `"30" is not a time such as 30m`},
		{replay + "--install-failures 5", "", "not a percentage"},
		{replay + "--warm-up 4w", "", "such as 90s, 10m, 12h or 30d"},
		{replay + "--outage 2h..1h", "", "the earlier first"},
		{replay + "--time-zone Mars", "", "Europe/Berlin"},
		{replay + "--report pool.yaml", "", "must end in .html"},
		{replay + "--pool cpu", "", `--pool: there is no pool "cpu"; the input has builds/ci, builds/gpu`},
		{replay + "--warm-up 10h", fourClaims, "leaves nothing to measure"},
		{replay, "time\n2024-03-01 09:00", "standard input: row 2: no pool is named"},
		{replay, "time,pool\n01/02/2024 09:00,ci", "standard input: row 2: time"},
		{replay + "--outage 11h..12h", fourClaims, "starts after the end"},
		{tuneCI, "time,count\n2024-03-01 09:00,500\n2024-03-04 09:00,500", "too short to tell: its measured claims span 72.0 hours"},
		{tuneCI, "time\n" + daily(30, "09:00"), `pool "builds/ci" has 30, and a goal of 95% needs 103; the history is too short`},
		{"tune " + onExactTimes, "time,pool\n" + daily(30, "09:00,ci"), "too few claims to tell"},
		{"simulate --example --end-column end", "", "they need --claims"},
		{replay + "--pool ci", "created\n2024-03-01 09:00", "--time-column"},
		{"tune --example --serve-at-once 90% --p90-wait 1m", "", "one goal"},
		{"tune --example --serve-at-once 0%", "", "above 0%"},
		{"tune --example --running-price -1", "", "prices"},
	})
}

// FuzzExperimentFlags gives any text to any flag that names no file. What the
// command accepts, the simulator must accept too.
func FuzzExperimentFlags(f *testing.F) {
	flags := []string{"install", "resume", "deprovision", "hold", "patience", "install-failures", "outage", "warm-up", "seed", "pool", "days", "claims-per-hour"}
	for i, text := range []string{"0", "1m..2m", "exp:1h", "1h", "0", "5%", "1h..2h", "1h", "7", "ci", "0.5", "2"} {
		f.Add(uint8(i), text)
	}
	f.Fuzz(func(t *testing.T, flag uint8, text string) {
		cmd := &cobra.Command{}
		given := addExperimentFlags(cmd)
		if cmd.ParseFlags([]string{"--claims-per-hour=1", "--days=1", "--" + flags[int(flag)%len(flags)] + "=" + text}) != nil {
			return
		}
		if e, err := given.prepare(cmd, []string{twoPools}); err == nil {
			_, err = sim.New(e.snapshot, e.config)
			assert.NoError(t, err)
		}
	})
}
