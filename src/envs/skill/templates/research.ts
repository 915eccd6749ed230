import { template } from "./template.ts";

export const research = {
  academic: template({
    keywords:
      "academic paper literature literature-review citation bibtex arxiv pubmed scholar scholarly peer-review manuscript thesis grant latex doi systematic-review publication scientific-writing hypothesis research",
    blueprint:
      "Screen search results for a systematic review and pool the effects. The skill decides when two records are one study, the order of exclusion reasons, and the weights.",
    inputs: {
      "records.csv": "Results from two databases, with preprints and a retraction",
      "protocol.md": "The question and the criteria",
      "effects.csv": "Estimates with intervals or standard errors",
    },
    deliver: {
      "out/screening.csv": ["record, decision, reason", "table", "Each record's decision and first reason"],
      "out/summary.json": [
        "Counts at each stage and the pooled effect",
        "json",
        "The counts, and the effect within a stated tolerance",
      ],
    },
    constraints: ["All studies and identifiers are invented.", "Refuse a study counted twice, and an unweighted mean."],
  }),
  "astronomy-physics": template({
    keywords:
      "astronomy astrophysics astropy telescope exoplanet stellar galaxy cosmology light-curve orbit celestial physics quantum qiskit particle gravitational photometry seismic relativity",
    blueprint:
      "Reduce a star's photometry and measure a transit. The skill decides which quality flags are fatal, how comparison stars are chosen, and how the trend is removed.",
    inputs: {
      "flux.csv": "Times, fluxes, errors and flags for a target and its neighbours",
      "observation.json": "The time system and the range of periods",
    },
    deliver: {
      "out/curve.csv": ["time, relative flux", "table", "The kept points, within a stated tolerance"],
      "out/transit.json": ["Period, epoch and depth", "json", "The planted values, within a stated tolerance"],
    },
    constraints: [
      "Make one comparison star variable; the tolerance must exclude half and twice the period.",
      "Refuse clipping that removes the transit as an outlier.",
    ],
  }),
  bioinformatics: template({
    keywords:
      "bioinformatics gene genome genomic dna rna rna-seq single-cell protein sequencing fasta fastq vcf variant biopython blast phylogenetic transcriptomic proteomic pathway ensembl uniprot biology omics cancer",
    blueprint:
      "Normalise and filter variant calls, then name their effects on proteins. The skill decides the quality filters, how indels are aligned, and which transcript is reported.",
    inputs: {
      "reference.fa": "A short invented genome",
      "calls.vcf": "Calls with several alleles and indels in repeats",
      "genes.bed": "Coding exons on both strands",
    },
    deliver: {
      "out/variants.csv": [
        "position, ref, alt, gene, effect",
        "table",
        "Each kept variant in normal form, with its effect",
      ],
      "annotate.py": ["The pipeline", "command", "The right rows for a hidden genome and calls"],
    },
    constraints: [
      "Put variants on exon edges, where 0-based and 1-based positions differ.",
      "Refuse results that ignore the strand or keep only the first allele.",
    ],
  }),
  "computational-chemistry": template({
    keywords:
      "chemistry chemical molecule molecular rdkit smiles docking ligand compound drug drug-discovery dft cheminformatics molecular-dynamics reaction crystal materials-science pubchem chembl admet conformer",
    blueprint:
      "Turn the logs of conformer calculations into reaction energies. The skill decides which runs are valid, which corrections apply, and how conformers are merged and weighted.",
    inputs: {
      "runs.log": "Energies and frequencies, with restarts and runs that did not converge",
      "reactions.json": "Species, coefficients and temperature",
    },
    deliver: {
      "out/conformers.csv": ["species, conformer, status, weight", "table", "Exclusions and Boltzmann weights"],
      "out/energies.json": ["Free energy of each reaction", "json", "Values in the stated unit and tolerance"],
    },
    constraints: [
      "Supply the constants; make the lowest energy belong to an invalid run.",
      "Refuse the first energy in a log, and duplicates weighted twice.",
    ],
  }),
  "lab-tools": template({
    keywords:
      "lab laboratory lims eln benchling opentrons pipette liquid-handling assay plate-reader microplate reagent dilution microscopy cytometry instrument wet-lab specimen dicom pathology electrophysiology",
    blueprint:
      "Turn a plate reader's export into concentrations and plan the repeats. The skill decides blank subtraction, when a replicate is dropped, and the dilution for a sample out of range.",
    inputs: {
      "plate.csv": "A 96-well grid under an instrument's header, with overflow marks",
      "map.csv": "Blanks, standards, samples and dilutions by well",
    },
    deliver: {
      "out/results.csv": ["sample, concentration, flag", "table", "Values within a stated tolerance, and each flag"],
      "out/worklist.csv": [
        "sample, sample volume, diluent volume",
        "table",
        "Only the needed repeats, in volumes that can be pipetted",
      ],
    },
    constraints: [
      "Include one bad standard and one saturated sample.",
      "Refuse values extrapolated beyond the standards.",
    ],
  }),
  "scientific-computing": template({
    keywords:
      "numerical scipy numpy sympy matlab julia simulation solver differential-equation ode pde finite-element linear-algebra monte-carlo discrete-event optimization-problem hpc cfd fluid mathematics math symbolic bayesian geospatial scientific-computing",
    blueprint:
      "Mend a diffusion solver and show that it converges. The skill decides the treatment of boundaries, the stable step, and the norm and grids of the study.",
    inputs: {
      "solver.py": "A solver with a first-order boundary and an unstable step",
      "cases.json": "Coefficients, boundaries and end times",
    },
    deliver: {
      "solver.py": ["The mended solver", "command", "Hidden cases meet the error bound and conserve mass"],
      "out/convergence.csv": [
        "cells, error, order",
        "table",
        "The errors and observed orders, within a stated tolerance",
      ],
    },
    constraints: [
      "Keep grids small enough for plain Python; one hidden case has no closed form.",
      "Refuse NaN, and a formula returned in place of a solution.",
    ],
  }),
};
