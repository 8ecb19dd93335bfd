# Lets the replicas reach Steam and a webhook's endpoint. Not part of the kustomization: add it
# there if you set RUNPROOF_ACCOUNTS to steam, or RUNPROOF_WEBHOOK.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: runproof-https-egress
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: runproof
  policyTypes: [Egress]
  egress:
    - ports:
        - { protocol: TCP, port: 443 }
