# kubectl apply -k deploy/kubernetes, after making the secret that docs/running/deploy.md describes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - scaling.yaml
  - network-policy.yaml
images:
  - name: runproof
    newName: registry.example.com/runproof
    newTag: latest
