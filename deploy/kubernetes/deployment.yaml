# The replicas. They hold nothing, so the autoscaler sets their number.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: runproof
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: runproof
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: runproof
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '8080'
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35 # the pause below, and --stop-timeout
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: runproof
      containers:
        - name: runproof
          image: runproof
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: RUNPROOF_STORE_FILE
              value: /run/secrets/runproof/store-url
            - name: RUNPROOF_ADMIN_KEY_FILE
              value: /run/secrets/runproof/admin-key
            - name: RUNPROOF_TRUST_HEADER
              value: X-Forwarded-For
          volumeMounts:
            - name: secrets
              mountPath: /run/secrets/runproof
              readOnly: true
            - name: scratch # for confined runners
              mountPath: /tmp
          resources:
            requests:
              cpu: '1'
              memory: 256Mi
            limits:
              cpu: '2' # also the number of replays at once
              memory: 1Gi
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 3
          readinessProbe:
            # A broken runner or a store outage strikes every pod at once, and the other games and
            # /v1/verify still work. Plain /readyz, which would take all pods out, is for alerts.
            httpGet: { path: '/readyz?partial', port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            preStop:
              # Traffic still arrives for a moment after a pod is told to stop.
              exec:
                command: [sleep, '5']
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: secrets
          secret:
            secretName: runproof
        - name: scratch
          emptyDir: { sizeLimit: 256Mi }
