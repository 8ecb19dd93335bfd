# Verifies an archive in eight shards, each of which writes its own report. Not part of the
# kustomization: set the image and the two claims, then kubectl create -f this file. The pods run
# on several nodes, so the archive's claim must be ReadOnlyMany or ReadWriteMany, and that of the
# reports ReadWriteMany. Needs Kubernetes 1.29.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: runproof-archive-
spec:
  completionMode: Indexed
  completions: 8 # and the 8 in --shard below
  parallelism: 8
  backoffLimitPerIndex: 2 # a shard that keeps failing does not stop the others
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: verify
          image: registry.example.com/runproof:latest
          # Exit code 1 means that some demo was refused, which is a finding and not a failed shard.
          command: [sh, -c]
          args:
            - >-
              runproof verify --json --shard "$JOB_COMPLETION_INDEX/8" /archive
              >"/reports/shard-$JOB_COMPLETION_INDEX.jsonl" || [ $? -eq 1 ]
          volumeMounts:
            # The demos are in the volume's folder "demos": its root may have a lost+found that only
            # root can read.
            - { name: archive, subPath: demos, mountPath: /archive, readOnly: true }
            - { name: reports, mountPath: /reports }
            - { name: scratch, mountPath: /tmp } # for confined runners
          resources:
            requests: { cpu: '2', memory: 256Mi }
            limits: { cpu: '2', memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: archive
          persistentVolumeClaim: { claimName: runproof-archive, readOnly: true }
        - name: reports
          persistentVolumeClaim: { claimName: runproof-reports }
        - name: scratch
          emptyDir: { sizeLimit: 256Mi }
