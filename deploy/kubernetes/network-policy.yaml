# In: only from namespaces labelled runproof-client=true, such as the ingress's and Prometheus's,
# since a caller that reaches a pod directly can write its own X-Forwarded-For.
# Out: only DNS and PostgreSQL. For a database outside the cluster, use an ipBlock. Steam and a
# webhook need https-egress.yaml too.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: runproof
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: runproof
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              runproof-client: 'true'
      ports:
        - { protocol: TCP, port: 8080 }
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
      ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
    - to:
        - namespaceSelector: {}
          podSelector:
            matchLabels:
              app.kubernetes.io/name: postgresql
      ports:
        - { protocol: TCP, port: 5432 }
