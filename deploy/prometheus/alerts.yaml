# Alert rules for a scrape job named "runproof". alerts.test.yaml holds their tests.
groups:
  - name: runproof-divergence
    # Editors of memory diverge at a low, steady rate everywhere. A shipped desync shows as one
    # platform or build that diverges far more often. Raise the 5% if your usual rate is near it.
    rules:
      - alert: RunproofDivergenceOnPlatform
        expr: |
          sum by (game, version, platform) (increase(runproof_verdicts_total{verdict="diverged"}[30m])) >= 10
          and
          sum by (game, version, platform) (rate(runproof_verdicts_total{verdict="diverged"}[30m]))
            / sum by (game, version, platform) (rate(runproof_verdicts_total{verdict=~"verified|diverged"}[30m]))
            > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'Over 5% of runs of {{ $labels.game }} {{ $labels.version }} diverge on {{ $labels.platform }}'
      - alert: RunproofDivergenceOnBuild
        expr: |
          sum by (game, version, build) (increase(runproof_build_verdicts_total{verdict="diverged"}[30m])) >= 10
          and
          sum by (game, version, build) (rate(runproof_build_verdicts_total{verdict="diverged"}[30m]))
            / sum by (game, version, build) (rate(runproof_build_verdicts_total[30m]))
            > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'Over 5% of runs of {{ $labels.game }} {{ $labels.version }} diverge in build {{ $labels.build }}'
      - alert: RunproofUnknownContent
        expr: |
          sum by (reason) (increase(runproof_verdicts_total{reason=~"unknown_level|unknown_game_version"}[30m])) >= 10
          and
          sum by (reason) (rate(runproof_verdicts_total[30m])) / scalar(sum(rate(runproof_verdicts_total[30m]))) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Many runs get {{ $labels.reason }}: a client may have shipped before the catalog'

  - name: runproof-service
    rules:
      - alert: RunproofDown
        expr: up{job="runproof"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer'
      - alert: RunproofFailingRequests
        expr: |
          sum(rate(runproof_http_requests_total{status=~"5.."}[5m]))
            / sum(rate(runproof_http_requests_total[5m])) > 0.01
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: Over 1% of requests fail; look for overload, the store, or a broken runner
      - alert: RunproofRunnersRestarting
        expr: increase(runproof_runner_restarts_total[15m]) > 5
        labels: { severity: warning }
        annotations:
          summary: 'Runners on {{ $labels.instance }} keep crashing or timing out'
      - alert: RunproofRunnerBroken
        expr: runproof_broken_versions > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'A runner on {{ $labels.instance }} does not start; /readyz names it'
      - alert: RunproofQueueFilling
        expr: avg_over_time(runproof_queue_depth[5m]) / ignoring (lane) group_left runproof_queue_capacity > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.lane }} queue on {{ $labels.instance }} stays over half full'
      - alert: RunproofSlowVerdicts
        expr: |
          histogram_quantile(0.99, sum by (le) (rate(runproof_http_request_duration_seconds_bucket{method="POST"}[5m]))) > 2.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One submission in a hundred takes over 2.5 s
      - alert: RunproofWebhookFailing
        expr: |
          sum(increase(runproof_webhook_deliveries_total{outcome="failed"}[10m])) > 0
            and sum(increase(runproof_webhook_deliveries_total{outcome="delivered"}[10m])) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The webhook's endpoint takes nothing; events wait in the store
